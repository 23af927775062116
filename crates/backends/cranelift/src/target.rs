//! The machine that code is for: this system, on this processor or a named one.

use cranelift_codegen::isa::{self, CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use laminir_framework::{Diagnostic, Location, Result, did_you_mean};

#[derive(Clone, Copy, PartialEq)]
pub enum Architecture {
    X86,
    Arm,
}

/// What the code is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    ThisProcess,
    ObjectFile,
}

pub struct Target {
    pub isa: OwnedTargetIsa,
    /// The same with a register allocator that takes linear time, and makes slower code.
    pub single_pass_isa: OwnedTargetIsa,
    pub architecture: Architecture,
    pub destination: Destination,
    /// The first x86-64 processors have no instruction for that.
    pub shuffles_bytes: bool,
}

/// Cranelift names no AArch64 processor, but each runs the code for these.
const ARM_BASELINES: [&str; 2] = ["generic", "armv8-a"];

/// Processors that are newer than Cranelift's list, each with one whose features it has.
const SUCCESSORS: [(&str, &str); 6] = [
    ("znver5", "znver4"),
    ("arrowlake", "alderlake"),
    ("lunarlake", "alderlake"),
    ("pantherlake", "alderlake"),
    ("rocketlake", "icelake-client"),
    ("emeraldrapids", "sapphirerapids"),
];

fn error(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Location::UNKNOWN, message)
}

impl Target {
    /// `cpu` is LLVM's name of a processor. Without one, the code is for this processor.
    pub fn new(destination: Destination, cpu: Option<&str>) -> Result<Target> {
        let architecture = match std::env::consts::ARCH {
            "x86_64" if cfg!(unix) => Architecture::X86,
            "aarch64" if cfg!(unix) => Architecture::Arm,
            _ => {
                return Err(error(
                    "the Cranelift back end needs Unix on x86-64 or AArch64",
                ));
            }
        };
        let cpu = cpu.filter(|&cpu| cpu != "native");
        let mut processor = cranelift_native::builder_with_options(cpu.is_none()).map_err(error)?;
        if let Some(cpu) = cpu {
            choose_processor(&mut processor, architecture, cpu)?;
        }

        let mut flags = settings::builder();
        for (name, value) in [
            // The module `optimize` says why.
            ("opt_level", "none"),
            (
                "is_pic",
                &(destination == Destination::ObjectFile).to_string(),
            ),
            ("enable_llvm_abi_extensions", "true"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", "false"),
        ] {
            flags.set(name, value).map_err(error)?;
        }
        let isa = processor
            .finish(settings::Flags::new(flags.clone()))
            .map_err(error)?;
        flags
            .set("regalloc_algorithm", "single_pass")
            .map_err(error)?;
        let single_pass_isa = processor
            .finish(settings::Flags::new(flags))
            .map_err(error)?;
        Ok(Target {
            shuffles_bytes: architecture == Architecture::Arm || has_feature(&isa, "has_ssse3"),
            isa,
            single_pass_isa,
            architecture,
            destination,
        })
    }

    pub fn calling_convention(&self) -> CallConv {
        self.isa.default_call_conv()
    }

    pub fn vector_registers(&self) -> usize {
        match self.architecture {
            Architecture::X86 => 16,
            Architecture::Arm => 32,
        }
    }
}

fn has_feature(isa: &OwnedTargetIsa, name: &str) -> bool {
    isa.isa_flags()
        .iter()
        .any(|feature| feature.name == name && feature.as_bool() == Some(true))
}

fn choose_processor(processor: &mut isa::Builder, architecture: Architecture, cpu: &str) -> Result {
    if architecture == Architecture::Arm && ARM_BASELINES.contains(&cpu) {
        return Ok(());
    }
    let presets = processor
        .iter()
        .filter(|setting| setting.kind == settings::SettingKind::Preset);
    let known: Vec<&str> = presets.map(|setting| setting.name).collect();
    let predecessor = SUCCESSORS.iter().find(|(name, _)| *name == cpu);
    let preset = predecessor.map_or(cpu, |(_, predecessor)| predecessor);
    if !known.contains(&preset) {
        return Err(error(format!(
            "Cranelift knows no processor '{cpu}'{}",
            did_you_mean(cpu, known)
        )));
    }
    processor.enable(preset).map_err(error)?;

    // Some presets leave out AVX, without which Cranelift uses neither AVX2 nor FMA.
    let isa = processor
        .finish(settings::Flags::new(settings::builder()))
        .map_err(error)?;
    if has_feature(&isa, "has_avx2") {
        processor.enable("has_avx").map_err(error)?;
    }
    Ok(())
}
