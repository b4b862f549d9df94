//! A view as it is stored.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::blobs::Blob;
use super::journal::{StoredRect, load_rect, store_rect};
use super::look::StoredLook;
use super::{BlobReader, BlobWriter};
use crate::document::View;
use crate::life::{Generation, Rect, Selection};
use crate::picture::{Image, Place, Size, Tiling, Viewport};
use crate::render::Camera;
use crate::sim::Speed;

/// A century. A playhead gets further only by a jump to a distant generation, from which it is worked out again.
pub const LONGEST_STORED_SECONDS: f64 = 3.2e9;

/// For x and y, a cell and how far into it.
type StoredCentre = [(i64, f64); 2];

/// The fields that have a default are absent from autosaves of version 2.
#[derive(Serialize, Deserialize)]
pub struct StoredView {
    /// The cells to fit into the window, if the user has not moved the camera.
    sight: Option<StoredRect>,
    centre: StoredCentre,
    zoom: f64,
    density: f64,
    /// The size of the picture in which the view was last shown.
    #[serde(default)]
    size: Option<Size>,
    is_following: bool,
    #[serde(default)]
    seconds: f64,
    look: StoredLook,
    has_filters: bool,
    selection: Option<StoredRect>,
    /// The selected cells, unless they are all of that rectangle.
    #[serde(default)]
    mask: Option<Blob>,
    speed: usize,
    #[serde(default)]
    step_size: u128,
    #[serde(default)]
    film_start: Option<u128>,
    #[serde(default)]
    is_timeline_open: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredViewport {
    size: Size,
    centre: StoredCentre,
    zoom: f64,
    is_hexagonal: bool,
    /// Among triangles, whether they are flipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    triangles: Option<bool>,
}

impl StoredView {
    pub fn store(view: &View, writer: &mut BlobWriter<'_>) -> Result<Self> {
        let camera = &view.camera;
        let mask = view.selection.as_ref().and_then(Selection::mask);
        Ok(Self {
            sight: camera.sight().map(store_rect),
            centre: store_centre(camera.view.centre),
            zoom: camera.view.zoom,
            density: camera.density,
            size: Some(camera.view.size),
            is_following: camera.is_following,
            seconds: view.seconds.min(LONGEST_STORED_SECONDS),
            look: StoredLook::store(&view.look, writer)?,
            has_filters: view.has_filters,
            selection: view.selection.as_ref().map(|selection| store_rect(selection.area)),
            mask: mask.map(|mask| writer.pattern(&Arc::new(mask.clone()))).transpose()?,
            speed: view.speed.notch(),
            step_size: view.step_size,
            film_start: view.film_start.map(|generation| generation.0),
            is_timeline_open: view.is_timeline_open,
        })
    }

    pub fn load(self, reader: &mut BlobReader<'_>) -> Result<View> {
        const HIGHEST_DENSITY: f64 = 16.0;
        let density = self.density.clamp(1.0, HIGHEST_DENSITY);
        let mut camera = match self.sight {
            Some(sight) => Camera::looking_at(Some(load_rect(sight)?)),
            None => Camera::at(load_centre(self.centre)?, self.zoom, density),
        };
        camera.density = density;
        if let Some(size) = self.size {
            camera.resize(Image::check_size(size).map_err(anyhow::Error::msg)?);
        }
        camera.is_following = self.is_following;
        let selection = match (&self.mask, self.selection) {
            (Some(mask), _) => Selection::of_mask(reader.cells(mask)?.to_pattern()?.in_state(1)),
            (None, Some(area)) => Some(load_rect(area)?.into()),
            (None, None) => None,
        };
        Ok(View {
            camera,
            seconds: load_seconds(self.seconds)?,
            look: self.look.load(reader)?,
            has_filters: self.has_filters,
            selection,
            speed: Speed::at(self.speed),
            step_size: self.step_size.clamp(1, Generation::LATEST_START.0),
            film_start: self.film_start.map(|start| Generation(start).min(Generation::LATEST_START)),
            is_timeline_open: self.is_timeline_open,
            ..View::of(None)
        })
    }
}

impl StoredViewport {
    pub fn store(Viewport { size, centre, zoom, tiling }: Viewport) -> Self {
        let triangles = if let Tiling::Triangles { are_flipped } = tiling { Some(are_flipped) } else { None };
        Self { size, centre: store_centre(centre), zoom, is_hexagonal: tiling == Tiling::Hexagons, triangles }
    }

    pub fn load(self) -> Result<Viewport> {
        Ok(Viewport {
            size: Image::check_size(self.size).map_err(anyhow::Error::msg)?,
            centre: load_centre(self.centre)?,
            zoom: self.zoom.clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM),
            tiling: match self.triangles {
                Some(are_flipped) => Tiling::Triangles { are_flipped },
                None if self.is_hexagonal => Tiling::Hexagons,
                None => Tiling::Squares,
            },
        })
    }
}

/// Checks a stored time.
pub fn load_seconds(seconds: f64) -> Result<f64> {
    ensure!((0.0..=LONGEST_STORED_SECONDS).contains(&seconds), "it has a time of {seconds} seconds");
    Ok(seconds)
}

fn store_centre(centre: [Place; 2]) -> StoredCentre {
    centre.map(|place| (place.cell, place.fraction))
}

fn load_centre(centre: StoredCentre) -> Result<[Place; 2]> {
    let Rect { left, right, .. } = Rect::EVERYWHERE;
    let is_valid =
        |&(cell, fraction): &(i64, f64)| (left..=right).contains(&cell) && (0.0..=1.0).contains(&fraction);
    ensure!(centre.iter().all(is_valid), "its camera is out of reach");
    Ok(centre.map(|(cell, fraction)| Place { cell, fraction }))
}
