//! A library's one symbol.

use std::ffi::{CString, c_char};
use std::ptr::null;

use super::host;
use crate::{abi, layout};

/// Defines the library's entry point from a list of [`Export`]s.
#[macro_export]
macro_rules! export_plugin {
    [$($export:expr),+ $(,)?] => {
        /// The library's one symbol.
        ///
        /// # Safety
        /// Only a hardpoint host calls it.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn hardpoint_plugin(
            host: *const $crate::abi::Host,
        ) -> *const $crate::abi::Plugin {
            let exports = || ::std::vec![$($export),+];
            // SAFETY: the host's table lasts as long as the process.
            unsafe { $crate::sdk::enter(host, ::std::env!("CARGO_PKG_VERSION"), exports) }
        }
    };
}

/// One thing that a library offers.
pub struct Export(abi::Export);

impl Export {
    /// Any table, which must be `repr(C)` and begin with its size. Prefer the constructor of a kind,
    /// or of an [`interface!`](crate::interface).
    pub fn table<T>(interface: &str, id: &str, table: T) -> Self {
        Export(abi::Export {
            interface: leak(interface),
            id: leak(id),
            summary: null(),
            accepts: null(),
            needs: null(),
            table: Box::into_raw(Box::new(table)).cast_const().cast(),
        })
    }

    /// With a line for menus.
    #[must_use]
    pub fn summary(self, summary: &str) -> Self {
        Export(abi::Export { summary: leak(summary), ..self.0 })
    }

    /// As a reader of data folders; see [`abi::Export::accepts`].
    #[must_use]
    pub fn accepting(self, folders: &str) -> Self {
        Export(abi::Export { accepts: leak(folders), ..self.0 })
    }

    /// With the interfaces that it cannot work without, separated by spaces.
    #[must_use]
    pub fn needing(self, interfaces: &str) -> Self {
        Export(abi::Export { needs: leak(interfaces), ..self.0 })
    }
}

/// A library is entered once and never unloaded, so what it tells the host is never freed.
fn leak(text: &str) -> *const c_char {
    CString::new(text).expect("a name holds no NUL").into_raw()
}

/// The body of the entry point that [`export_plugin!`] defines.
///
/// # Safety
/// `host` is a host's table, which lasts as long as the process.
#[doc(hidden)]
pub unsafe fn enter(
    host: *const abi::Host,
    version: &str,
    exports: fn() -> Vec<Export>,
) -> *const abi::Plugin {
    // SAFETY: the caller's promise.
    unsafe { host::connect(host) };
    // The standard hook would load debug information for a backtrace: 36 MB for each library.
    std::panic::set_hook(Box::new(|panic| host::fail(&panic.to_string().replacen('\n', " ", 1))));
    let describe = || {
        let exports = Vec::leak(exports().into_iter().map(|export| export.0).collect());
        Box::into_raw(Box::new(abi::Plugin {
            size: size_of::<abi::Plugin>() as u32,
            abi_version: abi::ABI_VERSION,
            layout: leak(layout::TEXT),
            version: leak(version),
            exports: exports.as_ptr(),
            export_count: exports.len(),
        }))
        .cast_const()
    };
    std::panic::catch_unwind(describe).unwrap_or(null())
}
