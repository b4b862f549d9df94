//! The folders in which lifelens keeps what is the user's. Each is `None` where the user has no home folder.

use std::path::PathBuf;

use etcetera::BaseStrategy as _;

const NAME: &str = "lifelens";

/// Holds what the user has chosen or made: settings, looks, rules and scripts.
pub fn config() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join(NAME))
}

/// Holds what lifelens keeps for the user: autosaves, kernels and the data of scripts.
pub fn data() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join(NAME))
}

/// Holds what can be made again: compiled kernels and the speeds of devices.
pub fn cache() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join(NAME))
}

/// Where the kernels that come in projects are unpacked, so that they can be read and edited.
pub fn project_kernels() -> Option<PathBuf> {
    Some(data()?.join("project-kernels"))
}
