//! Calling what the host or another plugin exports.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::host;
use crate::abi::Bytes;

/// A named table. It binds on first use, and follows the exporter through every swap.
pub struct Import<T> {
    interface: &'static str,
    slot: OnceLock<&'static AtomicPtr<c_void>>,
    table: PhantomData<fn() -> T>,
}

impl<T> Import<T> {
    /// # Safety
    /// Whoever exports `interface` gives a `T`, or a shorter or longer version of one.
    pub const unsafe fn new(interface: &'static str) -> Self {
        Import { interface, slot: OnceLock::new(), table: PhantomData }
    }

    /// The exporter's table, if there is one with all the entries of `T`.
    #[inline]
    pub fn table(&self) -> Option<&'static T> {
        // SAFETY: all of it is there, and libraries are never unloaded.
        self.reaching(size_of::<T>()).map(|table| unsafe { &*table })
    }

    /// The exporter's table, if there is one of at least `bytes`.
    #[inline]
    pub fn reaching(&self, bytes: usize) -> Option<*const T> {
        let host = host::table()?;
        // SAFETY: a slot is one pointer, which lasts as long as the process and is stored atomically.
        let slot = self.slot.get_or_init(|| unsafe {
            &*(host.import)(host.context, Bytes::lend(self.interface)).cast()
        });
        let table = slot.load(Ordering::Acquire).cast_const();
        // SAFETY: every table begins with its size.
        (!table.is_null() && unsafe { *table.cast::<u32>() } as usize >= bytes)
            .then(|| table.cast())
    }
}

/// Data that means the same on both sides of an [`interface!`](crate::interface).
///
/// # Safety
/// The type is `repr(C)`, owns nothing, and has no invalid bit patterns.
pub unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($type:ty),*) => {$(
        // SAFETY: numbers, and C structs of them.
        unsafe impl Plain for $type {}
    )*};
}
plain!((), u8, u16, u32, u64, i8, i16, i32, i64, f32, f64, crate::Vec3);
// SAFETY: an array is laid out as its items are.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// Turns a trait into an export table and a safe import. Both plugins declare it alike; functions
/// are only ever added at the end, and any other change takes a new version in the name.
///
/// ```
/// use hardpoint_plugin_api::prelude::*;
///
/// interface! {
///     /// How far a round falls.
///     pub trait Ballistics as BallisticsLink = "example.ballistics/1" {
///         fn drop_m(time_s: f64) -> f64;
///     }
/// }
///
/// struct Gun;
/// impl Ballistics for Gun {
///     fn drop_m(time_s: f64) -> f64 {
///         4.9 * time_s * time_s
///     }
/// }
/// export_plugin![BallisticsLink::export::<Gun>("gun")];
///
/// // In any plugin. It is `None` while nobody exports the interface, or if the call panics.
/// assert_eq!(BallisticsLink::drop_m(1.0), None);
/// ```
#[macro_export]
macro_rules! interface {
    (
        $(#[$doc:meta])*
        $visibility:vis trait $trait:ident as $link:ident = $interface:literal {
            $($(#[$function_doc:meta])* fn $function:ident($($argument:ident: $type:ty),*) -> $output:ty;)+
        }
    ) => {
        $(#[$doc])*
        #[allow(dead_code, reason = "an importer does not implement it")]
        $visibility trait $trait {
            $($(#[$function_doc])* fn $function($($argument: $type),*) -> $output;)+
        }

        /// Exports the interface, or calls whoever does.
        $visibility struct $link;

        const _: () = {
            use $crate::sdk::import::{Import, Plain};
            use ::std::mem::{MaybeUninit, offset_of, size_of};

            #[repr(C)]
            struct Table {
                table_size: u32,
                $($function: unsafe extern "C" fn($($type,)* *mut $output) -> $crate::abi::Status,)+
            }
            // SAFETY: the name stands for this table.
            static IMPORT: Import<Table> = unsafe { Import::new($interface) };

            #[allow(dead_code, reason = "a plugin exports or imports, seldom both")]
            impl $link {
                /// For `export_plugin!`.
                pub fn export<T: $trait>(id: &str) -> $crate::sdk::Export {
                    $(unsafe extern "C" fn $function<T: $trait>(
                        $($argument: $type,)* out: *mut $output
                    ) -> $crate::abi::Status {
                        $crate::sdk::ffi::guard(|| {
                            let result = T::$function($($argument),*);
                            // SAFETY: the importer lends the place.
                            unsafe { out.write(result) };
                            Ok(())
                        })
                    })+
                    let table_size = size_of::<Table>() as u32;
                    let table = Table { table_size, $($function: $function::<T>),+ };
                    $crate::sdk::Export::table($interface, id, table)
                }

                $($(#[$function_doc])*
                pub fn $function($($argument: $type),*) -> Option<$output>
                where $($type: Plain,)* $output: Plain {
                    let table = IMPORT.reaching(offset_of!(Table, $function) + size_of::<usize>())?;
                    let mut out = MaybeUninit::uninit();
                    // SAFETY: the table reaches this entry, which fills `out` when it succeeds.
                    unsafe {
                        let status = ((*table).$function)($($argument,)* out.as_mut_ptr());
                        (status == $crate::abi::OK).then(|| out.assume_init())
                    }
                })+
            }
        };
    };
}
