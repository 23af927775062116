//! Finding the functions of the C library in this process.

use std::ffi::{CString, c_void};
use std::sync::OnceLock;

/// The address of what the C library, or its mathematics, defines as `name`. What else this process
/// has loaded does not count.
pub(crate) fn address(name: &str) -> Option<*const c_void> {
    static LIBRARY: OnceLock<usize> = OnceLock::new();
    let name = CString::new(name).ok()?;
    // SAFETY: both names end in a zero, and the handle is never closed.
    let address = unsafe {
        // A search of libm goes on in libc. Where there is no such file, all of the process is searched.
        let library =
            *LIBRARY.get_or_init(
                || match libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_LAZY) {
                    missing if missing.is_null() => libc::RTLD_DEFAULT as usize,
                    handle => handle as usize,
                },
            );
        libc::dlsym(library as *mut c_void, name.as_ptr())
    };
    (!address.is_null()).then_some(address.cast_const())
}
