//! A backend in Rust, with no crates: `neg`, `abs` and `sqrt` of compact float32 tensors.
//!
//! Tenon's tables only grow at their ends, so each is declared as far as this plugin uses it.

use std::ffi::{c_char, c_void, CStr};
use std::mem::size_of;
use std::ptr::{null, null_mut};

type Status = i32;
type Kernel = unsafe extern "C" fn(*mut c_void, &KernelArgs) -> Status;

const ABI_MAJOR: u32 = 1;
const OK: Status = 0;
const UNSUPPORTED: Status = 4;
const CPU: i32 = 1;
const FLOAT32: DataType = DataType {
    code: 2,
    bits: 32,
    lanes: 1,
};

#[repr(C)]
#[derive(PartialEq)]
struct DataType {
    code: u8,
    bits: u8,
    lanes: u16,
}

/// The start of a `DLTensor`.
#[repr(C)]
struct Tensor {
    data: *mut c_void,
}

#[repr(C)]
struct KernelArgs {
    struct_size: usize,
    op: *const c_char,
    inputs: *const *const Tensor,
    outputs: *const *const Tensor,
    input_count: i32,
    output_count: i32,
    attrs: *const c_void,
    stream: *mut c_void,
    flat_count: i64,
}

#[repr(C)]
struct BackendDef {
    struct_size: usize,
    name: *const c_char,
    device_type: i32,
    priority: i32,
    ctx: *mut c_void,
    lookup: unsafe extern "C" fn(*mut c_void, *const c_char, DataType) -> Option<Kernel>,
}

#[repr(C)]
struct Host {
    struct_size: usize,
    register_allocator: *const c_void,
    register_backend: unsafe extern "C" fn(&BackendDef, *mut *const c_void) -> Status,
}

#[repr(C)]
pub struct PluginDef {
    struct_size: usize,
    abi_major: u32,
    name: *const c_char,
    version: *const c_char,
    init: unsafe extern "C" fn(&Host) -> Status,
}

// Its pointers are to constants.
unsafe impl Sync for PluginDef {}

/// The output may be the input, so the two cannot be borrowed as slices.
unsafe fn map(args: &KernelArgs, function: impl Fn(f32) -> f32) -> Status {
    if args.flat_count == 0 {
        return UNSUPPORTED;
    }
    let input = (**args.inputs).data as *const f32;
    let output = (**args.outputs).data as *mut f32;
    for i in 0..args.flat_count as usize {
        output.add(i).write(function(input.add(i).read()));
    }
    OK
}

unsafe extern "C" fn neg(_: *mut c_void, args: &KernelArgs) -> Status {
    map(args, |x| -x)
}

unsafe extern "C" fn abs(_: *mut c_void, args: &KernelArgs) -> Status {
    map(args, f32::abs)
}

unsafe extern "C" fn sqrt(_: *mut c_void, args: &KernelArgs) -> Status {
    map(args, f32::sqrt)
}

unsafe extern "C" fn lookup(_: *mut c_void, op: *const c_char, dtype: DataType) -> Option<Kernel> {
    match CStr::from_ptr(op).to_bytes() {
        _ if dtype != FLOAT32 => None,
        b"neg" => Some(neg),
        b"abs" => Some(abs),
        b"sqrt" => Some(sqrt),
        _ => None,
    }
}

const NAME: *const c_char = b"rust\0".as_ptr().cast();

unsafe extern "C" fn init(host: &Host) -> Status {
    let backend = BackendDef {
        struct_size: size_of::<BackendDef>(),
        name: NAME,
        device_type: CPU,
        priority: 0,
        ctx: null_mut(),
        lookup,
    };
    (host.register_backend)(&backend, &mut null())
}

#[no_mangle]
pub extern "C" fn tenon_plugin() -> &'static PluginDef {
    static PLUGIN: PluginDef = PluginDef {
        struct_size: size_of::<PluginDef>(),
        abi_major: ABI_MAJOR,
        name: NAME,
        version: b"1.0\0".as_ptr().cast(),
        init,
    };
    &PLUGIN
}
