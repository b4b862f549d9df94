//! One device, ready for work.

use std::collections::HashMap;
use std::ffi::c_void;
use std::fmt;
use std::ptr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ocl::core::{self, CommandQueue, Context, ContextProperties, GlContextInfo, GlContextInfoResult};
use ocl::enums::Status;

use super::device::DeviceIds;
use super::{CacheEntry, Device, Error, Program, ProgramSource, Result};

/// The GL context that is current on the calling thread.
#[derive(Clone, Copy)]
pub enum GlContext {
    /// GLX, WGL or CGL, whose handles `ocl-interop` finds.
    Native,
    Egl {
        context: *const c_void,
        display: *const c_void,
    },
}

/// An open device: a context, an in-order queue, and the programs compiled for it.
///
/// Every buffer, image and kernel holds a clone of the `Compute` that made it, and uses its queue. Clones share all
/// three parts, so their work is done in the order in which it was queued. `with_own_queue` gives one that does not wait.
#[derive(Clone)]
pub struct Compute {
    pub device: &'static Device,
    pub(super) context: Context,
    pub(super) queue: CommandQueue,
    programs: Arc<Mutex<HashMap<ProgramSource, Program>>>,
}

impl Compute {
    pub fn new(device: &'static Device) -> Result<Self> {
        Self::with_properties(device, ContextProperties::new())
    }

    /// A device for a user's kernel, where nothing else runs on OpenCL. Such a kernel has no native twin, so any driver
    /// will do, even one for the processor.
    pub fn for_own_kernels() -> Result<Self> {
        static OPENED: OnceLock<Result<Compute>> = OnceLock::new();
        OPENED.get_or_init(|| Self::new(super::choose_devices(None)?[0])).clone()
    }

    /// A context that may share textures with `gl`. Only a trial proves that it does.
    ///
    /// # Safety
    /// `gl` must describe the GL context that is current on this thread.
    pub unsafe fn sharing(device: &'static Device, gl: GlContext) -> Result<Self> {
        let properties = match gl {
            GlContext::Native => ocl_interop::get_properties_list(),
            GlContext::Egl { context, display } => {
                ContextProperties::new().gl_context(context.cast_mut()).egl_display(display.cast_mut())
            }
        };
        // Drivers are not all safe to hand another vendor's GL context, so ask first.
        if !cfg!(target_os = "macos") {
            let asked = properties.clone().platform(device.ids.platform);
            match core::get_gl_context_info_khr(&asked, GlContextInfo::CurrentDevice) {
                Ok(GlContextInfoResult::CurrentDevice(id)) if id == device.ids.device => {}
                _ => return Err(Error::Other("its driver does not share with this GL context".to_owned())),
            }
        }
        Self::with_properties(device, properties)
    }

    /// Calls the driver itself, because `ocl` refuses devices that share without listing the extension.
    fn with_properties(device: &'static Device, properties: ContextProperties) -> Result<Self> {
        let DeviceIds { platform, device: id } = device.ids;
        let properties = properties.platform(platform).to_raw();
        let mut status = Status::CL_INVALID_OPERATION as i32;
        // SAFETY: the property list ends in zero, and its GL handles are those of a current context.
        let raw = unsafe {
            ocl::ffi::clCreateContext(
                properties.as_ptr(),
                1,
                &id.as_raw(),
                None,
                ptr::null_mut(),
                &raw mut status,
            )
        };
        if raw.is_null() {
            return Err(Error::Other(format!("{} refused to make a context (status {status})", device.name)));
        }
        // SAFETY: the pointer is fresh from `clCreateContext`, and nothing else owns it.
        let context = unsafe { Context::from_raw_create_ptr(raw) };
        let queue = core::create_command_queue(&context, id, None)?;
        Ok(Self { device, context, queue, programs: Arc::default() })
    }

    /// The same context with a queue of its own, which does not wait behind this one's work.
    pub fn with_own_queue(&self) -> Result<Self> {
        Ok(Self {
            queue: core::create_command_queue(&self.context, self.device.ids.device, None)?,
            ..self.clone()
        })
    }

    /// Waits for all the work in the queue.
    pub fn finish(&self) -> Result<()> {
        Ok(core::finish(&self.queue)?)
    }

    /// Compiles a program, unless memory or the disk holds it already.
    pub fn program(&self, source: &ProgramSource) -> Result<Program> {
        super::fault::check("build")?;
        // The lock is not held while compiling, which may take seconds.
        let programs = || self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = programs().get(source) {
            return Ok(program.clone());
        }
        let program = match self.cache_entry(source) {
            Some(entry) => self.load_or_compile(source, &entry)?,
            None => Program::compile(&self.context, self.device, source)?,
        };
        programs().insert(source.clone(), program.clone());
        Ok(program)
    }

    /// The place of a program on disk, if it should have one.
    fn cache_entry(&self, source: &ProgramSource) -> Option<CacheEntry> {
        // CPU drivers cache for themselves, and would compile every kernel at once to give us a binary.
        if !self.device.is_gpu || !source.is_ours() {
            return None;
        }
        CacheEntry::in_user_folder(&(source, &self.device.name, &self.device.driver))
    }

    /// A fault of the cache is never an error: the program is then compiled again.
    fn load_or_compile(&self, source: &ProgramSource, entry: &CacheEntry) -> Result<Program> {
        match entry.load() {
            Ok(Some(binary)) => {
                if let Ok(program) = Program::from_binary(&self.context, self.device, &binary) {
                    return Ok(program);
                }
            }
            Ok(None) => {}
            Err(warning) => log::warn!("{warning}"),
        }
        let program = Program::compile(&self.context, self.device, source)?;
        if let Some(binary) = program.binary()
            && let Err(error) = entry.store(&binary)
        {
            log::info!("kernel not cached: {error}");
        }
        Ok(program)
    }

    /// The first device. Tests that call this are ignored unless asked for, and fail without one. With `LIFELENS_TEST_AS_GPU`
    /// set, any device gets the kernels and the groups that a GPU would.
    #[cfg(test)]
    pub fn for_tests() -> Self {
        static SHARED: std::sync::LazyLock<Compute> = std::sync::LazyLock::new(|| {
            let mut device = super::devices().unwrap()[0].clone();
            device.is_gpu |= std::env::var_os("LIFELENS_TEST_AS_GPU").is_some();
            Compute::new(Box::leak(Box::new(device))).unwrap()
        });
        SHARED.with_own_queue().unwrap()
    }
}

/// Equal for clones, which share their compiled programs.
impl PartialEq for Compute {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.programs, &other.programs)
    }
}

impl fmt::Debug for Compute {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Compute").field(&self.device.name).finish()
    }
}
