//! libheif, which is found at run time so that the program builds and starts without it.
#![expect(unsafe_code, reason = "libheif is a C interface")]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::sync::LazyLock;
use std::{ptr, slice};

use anyhow::{Result, anyhow, bail, ensure};
use libloading::Library;

use crate::media::photo::{CodePoints, damaged};
use crate::picture::Size;

const FILE_NAMES: &[&str] = if cfg!(windows) {
    &["heif.dll", "libheif.dll"]
} else if cfg!(target_os = "macos") {
    &[
        "libheif.1.dylib",
        "/opt/homebrew/lib/libheif.1.dylib",
        "/usr/local/lib/libheif.1.dylib",
        "/opt/local/lib/libheif.1.dylib",
    ]
} else {
    &["libheif.so.1"]
};
const HOW_TO_INSTALL: &str = if cfg!(windows) {
    "put heif.dll and its decoders beside the program"
} else if cfg!(target_os = "macos") {
    "run `brew install libheif`"
} else {
    "install the package libheif1, or libheif outside Debian and Ubuntu"
};

// These are values of the enumerations in libheif's headers.
const COLORSPACE_RGB: c_int = 1;
const CHROMA_INTERLEAVED_RGBA: c_int = 11;
const CHROMA_INTERLEAVED_RRGGBBAA_LE: c_int = 15;
const CHANNEL_INTERLEAVED: c_int = 10;
const ERROR_PLUGIN_LOADING: c_int = 11;
const SUBERROR_UNSUPPORTED_CODEC: c_int = 3000;

/// One of libheif's objects, whose fields are private to it.
type HeifObject = *mut c_void;

/// `heif_error`.
#[repr(C)]
struct HeifStatus {
    code: c_int,
    subcode: c_int,
    message: *const c_char,
}

/// The first fields of `heif_color_profile_nclx`.
#[repr(C)]
struct Nclx {
    version: u8,
    color_primaries: c_int,
    transfer_characteristics: c_int,
}

/// Declares `HeifFunctions`, with a field for each of these C functions, and its loading.
macro_rules! functions {
    ($(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct HeifFunctions {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            /// The functions can be called for as long as this is held.
            library: Library,
        }

        impl HeifFunctions {
            fn of(library: Library) -> Result<Self, libloading::Error> {
                // SAFETY: each type is that of the declaration in libheif's headers.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)* library }) }
            }
        }
    };
}

functions! {
    fn heif_context_alloc() -> HeifObject;
    fn heif_context_free(HeifObject);
    fn heif_context_read_from_memory_without_copy(HeifObject, *const u8, usize, *const c_void) -> HeifStatus;
    fn heif_context_get_number_of_top_level_images(HeifObject) -> c_int;
    fn heif_context_get_primary_image_handle(HeifObject, *mut HeifObject) -> HeifStatus;
    fn heif_image_handle_release(HeifObject);
    fn heif_image_handle_get_width(HeifObject) -> c_int;
    fn heif_image_handle_get_height(HeifObject) -> c_int;
    fn heif_image_handle_get_luma_bits_per_pixel(HeifObject) -> c_int;
    fn heif_image_handle_is_premultiplied_alpha(HeifObject) -> c_int;
    fn heif_image_handle_get_raw_color_profile_size(HeifObject) -> usize;
    fn heif_image_handle_get_raw_color_profile(HeifObject, *mut u8) -> HeifStatus;
    fn heif_image_handle_get_nclx_color_profile(HeifObject, *mut *mut Nclx) -> HeifStatus;
    fn heif_nclx_color_profile_free(*mut Nclx);
    fn heif_decode_image(HeifObject, *mut HeifObject, c_int, c_int, *const c_void) -> HeifStatus;
    fn heif_image_release(HeifObject);
    fn heif_image_get_width(HeifObject, c_int) -> c_int;
    fn heif_image_get_height(HeifObject, c_int) -> c_int;
    fn heif_image_get_bits_per_pixel_range(HeifObject, c_int) -> c_int;
    fn heif_image_get_nclx_color_profile(HeifObject, *mut *mut Nclx) -> HeifStatus;
    fn heif_image_get_plane_readonly(HeifObject, c_int, *mut c_int) -> *const u8;
}

/// libheif's functions, loaded on first use, or the system's reason if no file could be loaded.
static LIBHEIF: LazyLock<Result<HeifFunctions, String>> = LazyLock::new(|| {
    let mut reasons = Vec::new();
    for file_name in FILE_NAMES {
        match load(file_name) {
            Ok(functions) => return Ok(functions),
            Err(error) => reasons.push(error.to_string()),
        }
    }
    Err(reasons.swap_remove(0))
});

fn load(file_name: &str) -> Result<HeifFunctions, libloading::Error> {
    // SAFETY: this system library is made to be loaded by any process.
    let library = unsafe { Library::new(file_name) }?;
    let functions = HeifFunctions::of(library)?;
    // SAFETY: this is the type of `heif_init`, which takes null for its defaults. It loads the decoders that are
    // plug-ins, and is missing from the versions that have none. A missing decoder is reported when it is needed.
    unsafe {
        if let Ok(init) =
            functions.library.get::<unsafe extern "C" fn(*const c_void) -> HeifStatus>(b"heif_init")
        {
            init(ptr::null());
        }
    }
    Ok(functions)
}

impl HeifStatus {
    /// Turns a failure into an error. It must be called before the next call on the same object, which may free the
    /// message.
    fn check(self) -> Result<()> {
        if self.code == 0 {
            return Ok(());
        }
        if self.code == ERROR_PLUGIN_LOADING || self.subcode == SUBERROR_UNSUPPORTED_CODEC {
            bail!(
                "libheif has no decoder for it; install libheif-plugin-libde265 for HEIC or \
                 libheif-plugin-dav1d for AVIF (on Fedora, libheif-freeworld)"
            );
        }
        ensure!(!self.message.is_null(), damaged(self.code));
        // SAFETY: the message is a C string, and its object has not been used since.
        let message = unsafe { CStr::from_ptr(self.message) };
        Err(damaged(message.to_string_lossy().trim()))
    }
}

/// An object of libheif's, which is released when this is dropped. The pointer is null until libheif has made it.
struct OwnedObject {
    pointer: HeifObject,
    release: unsafe extern "C" fn(HeifObject),
}

impl Drop for OwnedObject {
    fn drop(&mut self) {
        if !self.pointer.is_null() {
            // SAFETY: `release` is the function for this kind of object, and nothing else owns the object.
            unsafe { (self.release)(self.pointer) }
        }
    }
}

/// The main picture of a file whose structure has been read. libheif goes on reading from the file's bytes.
pub struct HeifFile<'a> {
    libheif: &'static HeifFunctions,
    /// The main picture. It is declared first, so that it is dropped before the context that it came from.
    handle: OwnedObject,
    context: OwnedObject,
    bytes: PhantomData<&'a [u8]>,
}

impl<'a> HeifFile<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let libheif = LIBHEIF.as_ref().map_err(|reason| {
            anyhow!("HEIC and AVIF pictures need libheif 1.12 or later; {HOW_TO_INSTALL} ({reason})")
        })?;
        // SAFETY: the function has no conditions.
        let pointer = unsafe { (libheif.heif_context_alloc)() };
        ensure!(!pointer.is_null(), "libheif did not start");
        let context = OwnedObject { pointer, release: libheif.heif_context_free };
        let mut handle = OwnedObject { pointer: ptr::null_mut(), release: libheif.heif_image_handle_release };
        // SAFETY: the context is live, the bytes outlive it, and null stands for the default options.
        unsafe {
            let read = libheif.heif_context_read_from_memory_without_copy;
            read(context.pointer, bytes.as_ptr(), bytes.len(), ptr::null()).check()?;
            (libheif.heif_context_get_primary_image_handle)(context.pointer, &raw mut handle.pointer)
                .check()?;
        }
        Ok(Self { libheif, handle, context, bytes: PhantomData })
    }

    /// The number of pictures in the file. Thumbnails, tiles and depth maps do not count.
    pub fn picture_count(&self) -> c_int {
        // SAFETY: the context is live.
        unsafe { (self.libheif.heif_context_get_number_of_top_level_images)(self.context.pointer) }
    }

    pub fn size(&self) -> Size {
        let sides = [self.libheif.heif_image_handle_get_width, self.libheif.heif_image_handle_get_height];
        // SAFETY: the handle is live.
        sides.map(|side| unsafe { side(self.handle.pointer) }.cast_unsigned())
    }

    /// Whether a sample has more than eight bits.
    pub fn is_deep(&self) -> bool {
        // SAFETY: the handle is live.
        unsafe { (self.libheif.heif_image_handle_get_luma_bits_per_pixel)(self.handle.pointer) > 8 }
    }

    pub fn is_premultiplied(&self) -> bool {
        // SAFETY: the handle is live.
        unsafe { (self.libheif.heif_image_handle_is_premultiplied_alpha)(self.handle.pointer) != 0 }
    }

    pub fn icc_profile(&self) -> Result<Option<Vec<u8>>> {
        // SAFETY: the handle is live.
        let length =
            unsafe { (self.libheif.heif_image_handle_get_raw_color_profile_size)(self.handle.pointer) };
        if length == 0 {
            return Ok(None);
        }
        let mut bytes = vec![0; length];
        // SAFETY: the handle is live, and the buffer has the length that libheif asked for.
        unsafe {
            (self.libheif.heif_image_handle_get_raw_color_profile)(self.handle.pointer, bytes.as_mut_ptr())
        }
        .check()?;
        Ok(Some(bytes))
    }

    /// The colour space that the file gives for the picture, or else that of the compressed data that it was
    /// decoded from.
    pub fn code_points(&self, decoded: &HeifPixels) -> Option<CodePoints> {
        let sources = [
            (self.libheif.heif_image_handle_get_nclx_color_profile, &self.handle),
            (self.libheif.heif_image_get_nclx_color_profile, &decoded.image),
        ];
        for (get_profile, object) in sources {
            let mut profile = ptr::null_mut();
            // SAFETY: the object is live and of the function's kind.
            let status = unsafe { get_profile(object.pointer, &raw mut profile) };
            if status.code != 0 || profile.is_null() {
                continue;
            }
            // SAFETY: libheif has made a profile, which is ours to read and to free.
            let nclx = unsafe { profile.read() };
            // SAFETY: as above, and it is not used again.
            unsafe { (self.libheif.heif_nclx_color_profile_free)(profile) };
            return Some(CodePoints::of_numbers(
                nclx.color_primaries as u8,
                nclx.transfer_characteristics as u8,
            ));
        }
        None
    }

    /// Joins the tiles, and crops, turns and mirrors the picture as the file says.
    pub fn decode(&self) -> Result<HeifPixels> {
        let libheif = self.libheif;
        let is_deep = self.is_deep();
        let chroma = if is_deep { CHROMA_INTERLEAVED_RRGGBBAA_LE } else { CHROMA_INTERLEAVED_RGBA };
        let mut image = OwnedObject { pointer: ptr::null_mut(), release: libheif.heif_image_release };
        // SAFETY: the handle is live, and null stands for the default options.
        unsafe {
            let decode = libheif.heif_decode_image;
            decode(self.handle.pointer, &raw mut image.pointer, COLORSPACE_RGB, chroma, ptr::null())
                .check()?;
        }
        let getters = [
            libheif.heif_image_get_width,
            libheif.heif_image_get_height,
            libheif.heif_image_get_bits_per_pixel_range,
        ];
        // SAFETY: decoding succeeded, so the image is live. Each function gives -1 for a missing channel.
        let [width, height, bits] =
            getters.map(|getter| unsafe { getter(image.pointer, CHANNEL_INTERLEAVED) });
        let mut stride = 0;
        // SAFETY: the image is live.
        let plane = unsafe {
            (libheif.heif_image_get_plane_readonly)(image.pointer, CHANNEL_INTERLEAVED, &raw mut stride)
        };
        let row_bytes = i64::from(width) * if is_deep { 8 } else { 4 };
        let is_whole = !plane.is_null() && width > 0 && height > 0 && i64::from(stride) >= row_bytes;
        let has_expected_depth = if is_deep { (9..=16).contains(&bits) } else { bits == 8 };
        ensure!(is_whole && has_expected_depth, damaged("its pixels are not as its header says"));
        Ok(HeifPixels {
            size: [width.cast_unsigned(), height.cast_unsigned()],
            bits: bits.cast_unsigned(),
            image,
            plane,
            stride: stride as usize,
            row_bytes: row_bytes as usize,
        })
    }
}

/// A decoded picture in libheif's memory, as RGBA. A sample of more than eight bits takes two bytes, the low one
/// first.
pub struct HeifPixels {
    size: Size,
    bits: u32,
    image: OwnedObject,
    plane: *const u8,
    stride: usize,
    row_bytes: usize,
}

impl HeifPixels {
    pub fn size(&self) -> Size {
        self.size
    }

    pub fn bits(&self) -> u32 {
        self.bits
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.size[1] as usize).map(|y| {
            // SAFETY: the image owns this many rows of `stride` bytes, and `row_bytes` is no more than that.
            unsafe { slice::from_raw_parts(self.plane.add(y * self.stride), self.row_bytes) }
        })
    }
}
