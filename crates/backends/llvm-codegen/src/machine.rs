//! Optimizing and generating code for one processor.

use std::ffi::{CStr, c_char};
use std::sync::Once;
use std::{process, ptr, slice};

use laminir::did_you_mean;
use llvm_sys::core::*;
use llvm_sys::error_handling::LLVMInstallFatalErrorHandler;
use llvm_sys::target::*;
use llvm_sys::target_machine::*;
use llvm_sys::transforms::pass_builder::*;

use crate::messages::{c_string, check, take_message};
use crate::unit::Unit;

const PROCESSORS: &str = include_str!(concat!(env!("OUT_DIR"), "/processors.txt"));

/// Their conversions to `bf16` flush subnormal numbers to zero, and LLVM uses them for plain
/// `fptrunc`.
const INEXACT_X86_FEATURES: [&str; 2] = ["-avx512bf16", "-avxneconvert"];

#[cfg(target_arch = "x86_64")]
const TARGET_SETUP: &[unsafe extern "C" fn()] = &[
    LLVMInitializeX86TargetInfo,
    LLVMInitializeX86Target,
    LLVMInitializeX86TargetMC,
    LLVMInitializeX86AsmPrinter,
];
#[cfg(target_arch = "aarch64")]
const TARGET_SETUP: &[unsafe extern "C" fn()] = &[
    LLVMInitializeAArch64TargetInfo,
    LLVMInitializeAArch64Target,
    LLVMInitializeAArch64TargetMC,
    LLVMInitializeAArch64AsmPrinter,
];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("native code needs x86-64 or AArch64");

pub(crate) struct Machine(LLVMTargetMachineRef);

impl Machine {
    /// The processor that LLVM calls `cpu`, or else this one.
    pub fn new(cpu: Option<&str>) -> Result<Self, String> {
        if let Some(cpu) = cpu.filter(|&cpu| !PROCESSORS.lines().any(|known| known == cpu)) {
            return Err(format!(
                "LLVM knows no processor '{cpu}'{}",
                did_you_mean(cpu, PROCESSORS.lines())
            ));
        }
        initialize();
        // SAFETY: each string that LLVM allocates is taken once, and the others outlive the calls.
        unsafe {
            let triple = c_string(&take_message(LLVMGetDefaultTargetTriple()))?;
            let mut target = ptr::null_mut();
            let mut problem = ptr::null_mut();
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut problem) != 0 {
                return Err(take_message(problem));
            }
            let (name, mut features) = match cpu {
                Some(cpu) => (cpu.to_owned(), Vec::new()),
                None => (
                    take_message(LLVMGetHostCPUName()),
                    vec![take_message(LLVMGetHostCPUFeatures())],
                ),
            };
            if cfg!(target_arch = "x86_64") {
                features.extend(INEXACT_X86_FEATURES.map(String::from));
            }
            Ok(Self(LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                c_string(&name)?.as_ptr(),
                c_string(&features.join(","))?.as_ptr(),
                LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
                LLVMRelocMode::LLVMRelocPIC,
                LLVMCodeModel::LLVMCodeModelDefault,
            )))
        }
    }

    pub fn data_layout(&self) -> String {
        // SAFETY: the layout and its text are ours to free.
        unsafe {
            let layout = LLVMCreateTargetDataLayout(self.0);
            let text = take_message(LLVMCopyStringRepOfTargetData(layout));
            LLVMDisposeTargetData(layout);
            text
        }
    }

    /// Makes `unit` one for this processor, also for whoever reads it as text.
    pub fn adopt(&self, unit: &Unit) {
        // SAFETY: the module copies the triple and the layout, and the context copies the
        // attributes.
        unsafe {
            let triple = LLVMGetTargetMachineTriple(self.0);
            let layout = LLVMCreateTargetDataLayout(self.0);
            LLVMSetTarget(unit.module, triple);
            LLVMSetModuleDataLayout(unit.module, layout);
            LLVMDisposeMessage(triple);
            LLVMDisposeTargetData(layout);

            let cpu = take_message(LLVMGetTargetMachineCPU(self.0));
            let features = take_message(LLVMGetTargetMachineFeatureString(self.0));
            let wanted = [
                ("target-cpu", &*cpu),
                ("target-features", &features),
                // With probes, a large frame cannot step over the guard below its stack.
                ("probe-stack", "inline-asm"),
            ];

            for function in unit.functions() {
                // The module may have been written for another processor. With no least width, vector types of
                // all widths are legal, while loops are vectorized at the width that suits the
                // processor, as in clang.
                for key in [
                    "target-cpu",
                    "target-features",
                    "tune-cpu",
                    "min-legal-vector-width",
                ] {
                    LLVMRemoveStringAttributeAtIndex(
                        function,
                        !0,
                        key.as_ptr().cast(),
                        key.len() as u32,
                    );
                }

                for (key, value) in wanted
                    .into_iter()
                    .filter(|_| LLVMIsDeclaration(function) == 0)
                {
                    let [key, value] =
                        [key, value].map(|text| (text.as_ptr().cast(), text.len() as u32));
                    let attribute =
                        LLVMCreateStringAttribute(unit.context, key.0, key.1, value.0, value.1);
                    LLVMAddAttributeAtIndex(function, !0, attribute);
                }
            }
        }
    }

    /// Runs a pipeline, written as for `opt -passes`.
    pub fn run_passes(&self, unit: &Unit, passes: &CStr) -> Result<(), String> {
        // SAFETY: the options live until the passes have run.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetSLPVectorization(options, 1);
            let outcome = check(LLVMRunPasses(unit.module, passes.as_ptr(), self.0, options));
            LLVMDisposePassBuilderOptions(options);
            outcome.and(unit.take_error())
        }
    }

    pub fn object(&self, unit: Unit) -> Result<Vec<u8>, String> {
        self.emit(unit, LLVMCodeGenFileType::LLVMObjectFile)
    }

    pub fn assembly(&self, unit: Unit) -> Result<Vec<u8>, String> {
        self.emit(unit, LLVMCodeGenFileType::LLVMAssemblyFile)
    }

    fn emit(&self, unit: Unit, kind: LLVMCodeGenFileType) -> Result<Vec<u8>, String> {
        let mut problem = ptr::null_mut();
        let mut buffer = ptr::null_mut();
        // SAFETY: the call sets either the message or the buffer, and that is ours to free.
        unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(
                self.0,
                unit.module,
                kind,
                &mut problem,
                &mut buffer,
            ) != 0
            {
                return Err(take_message(problem));
            }
            let bytes =
                slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer))
                    .to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            unit.take_error().map(|()| bytes)
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: no module refers to it.
        unsafe { LLVMDisposeTargetMachine(self.0) }
    }
}

fn initialize() {
    /// LLVM cannot go on after such an error, and would abort.
    extern "C" fn give_up(reason: *const c_char) {
        // SAFETY: the reason is alive during the call.
        let reason = unsafe { CStr::from_ptr(reason) }.to_string_lossy();
        eprintln!(
            "error: LLVM cannot compile the module: {}",
            reason.lines().next().unwrap_or_default()
        );
        process::exit(1)
    }
    static ONCE: Once = Once::new();
    // SAFETY: these change global tables, so they run once, before anything reads those.
    ONCE.call_once(|| unsafe {
        TARGET_SETUP.iter().for_each(|step| step());
        LLVMInstallFatalErrorHandler(Some(give_up));
    });
}
