//! The files that the Finder asks to have opened. They come as an event, and never as arguments.
#![expect(unsafe_code, reason = "a method is added to an Objective-C class")]

use std::sync::OnceLock;

use objc2::runtime::{AnyObject, Imp, Sel};
use objc2::{MainThreadMarker, ffi, sel};
use objc2_app_kit::NSApplication;
use objc2_foundation::{NSArray, NSURL};
use winit::event_loop::EventLoopProxy;

use crate::app::app_message::AppMessage;
use crate::ui::Purpose;

static PROXY: OnceLock<EventLoopProxy<AppMessage>> = OnceLock::new();

/// Teaches the application's delegate `application:openURLs:`. It must be called once the event loop exists and before it
/// runs, since the files that start the app come at once.
///
/// winit's documents say to set a delegate of one's own, but version 0.30 sets its own and panics if it finds another.
pub fn accept_files(proxy: EventLoopProxy<AppMessage>) {
    type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &NSApplication, &NSArray<NSURL>);
    let Some(main_thread) = MainThreadMarker::new() else { return };
    let application = NSApplication::sharedApplication(main_thread);
    let Some(delegate) = application.delegate() else { return };
    PROXY.get_or_init(|| proxy);
    let object: &AnyObject = delegate.as_ref();
    let class = std::ptr::from_ref(object.class()).cast_mut();
    // SAFETY: the class is registered. The encoding says that the method returns nothing and takes two objects, which is true
    // both of the selector and of `open_urls`.
    unsafe {
        let method = std::mem::transmute::<OpenUrls, Imp>(open_urls);
        ffi::class_addMethod(class, sel!(application:openURLs:), method, c"v@:@@".as_ptr());
    }
    // AppKit may note what a delegate answers to as it is set.
    application.setDelegate(None);
    application.setDelegate(Some(&delegate));
}

extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &NSApplication, urls: &NSArray<NSURL>) {
    let Some(proxy) = PROXY.get() else { return };
    for path in urls.to_vec().iter().filter_map(|url| url.to_file_path()) {
        // Sending fails only once the event loop has ended.
        let _ = proxy.send_event(AppMessage::Chosen(Purpose::Open, path));
    }
}
