//! The user's kernels are watched, and run only with consent.

use super::*;
use crate::document::View;
use crate::render::Look;
use crate::render::stages::kernel::{Kernel, STARTER};

fn launch(folder: &Folder, has_device: bool) -> Driver {
    let backend = Backend { compute: has_device.then(crate::cl::Compute::for_tests), ..Backend::default() };
    Driver::new(
        Budget::new(backend, HistoryLimits::default()),
        Opening { autosaves: Some(folder.path("autosave")), ..opening(Vec::new()) },
    )
}

fn show(user: &mut Driver, file: &str) -> KernelStatus {
    let look = Look::of(Kernel { file: file.to_owned(), ..Kernel::default() });
    user.set_view(&View { look, ..View::of(None) });
    user.rest();
    user.workspace.status().kernels.remove(0)
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_runs_a_kernel_for_a_window_that_draws_on_the_processor() {
    assert_eq!(show(&mut launch(&Folder::new(), false), "ripple").state, KernelState::Running);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_what_the_user_edits_stays_trusted_and_what_arrives_does_not() {
    let folder = Folder::new();
    let file = folder.write("mine.cl", STARTER).to_str().unwrap().to_owned();
    let mut user = launch(&folder, true);
    user.finish(Command::TrustKernel(file.clone()));
    assert_eq!(show(&mut user, &file).state, KernelState::Running);
    fs::write(&file, STARTER.replace("AMOUNT", "EDITED")).unwrap();
    let edited = show(&mut user, &file);
    assert_eq!(edited.code.as_ref().unwrap().declarations[0].name, "EDITED");
    assert_eq!(show(&mut launch(&folder, true), &file).state, KernelState::Running, "in the next window");

    let unpacked = folder.write("unpacked.cl", STARTER.replace("AMOUNT", "THEIRS"));
    let an_hour_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    fs::File::options().write(true).open(&unpacked).unwrap().set_modified(an_hour_ago).unwrap();
    fs::rename(unpacked, &file).unwrap();
    let replaced = show(&mut user, &file);
    assert_eq!(replaced.state, KernelState::Untrusted);
    assert_eq!(replaced.code, edited.code);

    drop(user);
    fs::write(&file, STARTER.replace("AMOUNT", "FETCHED")).unwrap();
    let fetched = show(&mut launch(&folder, true), &file);
    assert_eq!(fetched.state, KernelState::Untrusted);
    assert_eq!(fetched.code, None);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_a_kernel_follows_its_file_and_outlives_a_fault_in_it() {
    let folder = Folder::new();
    let mut user = launch(&folder, true);
    let Some(Event::Kernel(Some(3), file)) = user.finish(Command::NewKernel(3, STARTER)).pop() else {
        panic!()
    };
    let first = show(&mut user, &file);
    assert_eq!(first.state, KernelState::Running);

    fs::write(&file, format!("oops\n{STARTER}")).unwrap();
    let broken = show(&mut user, &file);
    assert!(
        matches!(&broken.state, KernelState::Failed(cause) if cause.starts_with("line 1:"))
            && broken.code == first.code,
        "{broken:?}"
    );
    fs::write(&file, STARTER.replace("AMOUNT", "SHARE")).unwrap();
    assert_eq!(show(&mut user, &file).code.unwrap().declarations[0].name, "SHARE");
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_a_foreign_kernel_and_one_that_crashed_wait_for_consent() {
    let folder = Folder::new();
    let file = folder.write("theirs.cl", STARTER).to_str().unwrap().to_owned();
    let mut user = launch(&folder, true);
    let status = show(&mut user, &file);
    assert_eq!(status.state, KernelState::Untrusted);
    assert_eq!(status.code, None);
    user.finish(Command::TrustKernel(file.clone()));
    assert_eq!(show(&mut user, &file).state, KernelState::Running);

    // A copy of its files has the marker and no lock, as after a crash.
    let crashed = Folder::new();
    copy_folder(&folder.path("kernels"), &crashed.path("kernels"));
    assert_eq!(show(&mut launch(&folder, true), &file).state, KernelState::Running, "a second window");
    drop(user);
    assert_eq!(show(&mut launch(&folder, true), &file).state, KernelState::Running, "after a proper exit");
    assert_eq!(show(&mut launch(&crashed, true), &file).state, KernelState::Blamed);
    let mut user = launch(&crashed, true);
    assert_eq!(show(&mut user, &file).state, KernelState::Blamed);
    user.finish(Command::TrustKernel(file.clone()));
    assert_eq!(show(&mut user, &file).state, KernelState::Running);
}
