//! The values that can be passed to a kernel.

use bytemuck::Pod;
use ocl::core::ArgVal;

use super::{Buffer, Image, ImageLayers};

/// A number, a short vector of numbers, device memory or `LocalBytes`.
///
/// The driver follows the pointer that an argument gives it, so only the types in this file are arguments.
pub trait Argument: RawArgument {}

impl<T: RawArgument> Argument for T {}

/// Seals `Argument`: this trait is not exported, so nothing outside `cl` can implement it.
pub trait RawArgument {
    fn value(&self) -> ArgVal<'_>;
}

macro_rules! plain_arguments {
    ($($kind:ty),*) => {$(
        impl RawArgument for $kind {
            fn value(&self) -> ArgVal<'_> {
                // SAFETY: the pointer and size describe `self`, which outlives the result.
                unsafe { ArgVal::from_raw(size_of::<Self>(), std::ptr::from_ref(self).cast(), false) }
            }
        }
    )*};
}

plain_arguments!(
    u32, i32, u64, i64, f32, [u32; 2], [i32; 2], [i64; 2], [f32; 2], [u32; 4], [i32; 4], [i64; 4], [f32; 4],
    [u32; 8]
);

/// The size of a `local` argument: memory that the work-items of a group share.
pub struct LocalBytes(pub usize);

impl RawArgument for LocalBytes {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::local::<u8>(&self.0)
    }
}

impl<T: Pod> RawArgument for Buffer<T> {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::mem(&self.raw)
    }
}

impl RawArgument for Image {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::mem(&self.raw)
    }
}

impl RawArgument for ImageLayers {
    fn value(&self) -> ArgVal<'_> {
        ArgVal::mem(&self.raw)
    }
}
