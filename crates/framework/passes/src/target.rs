//! What cost decisions know of the processor.

use std::sync::LazyLock;

use laminir_core::{Context, did_you_mean};

/// The processor that code is tuned for. Code that is tuned for one is correct on any other.
///
/// [Provide](laminir_core::ContextBuilder::provide) one to a context. Without, it is this processor.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Target {
    /// The size of a vector register.
    pub vector_bytes: i64,
    /// How many of those there are.
    pub registers: i64,
    /// Whether a product and a sum can be one instruction.
    pub has_fma: bool,
    /// The size of a core's first cache of data.
    pub l1_bytes: i64,
    /// The size of its second.
    pub l2_bytes: i64,
}

/// [Provided](laminir_core::ContextBuilder::provide) to a context, it extends `--fast-math` to the ops
/// that lowerings make of others, such as `linalg.softmax`.
pub struct AllowFastMath;

const SSE: Target = Target::new(16, 16, false, 256);
const AVX: Target = Target::new(32, 16, false, 256);
const AVX2: Target = Target::new(32, 16, true, 256);
const AVX512: Target = Target::new(64, 32, true, 1024);
const NEON: Target = Target::new(16, 32, true, 1024);

/// LLVM's names of processors, between spaces.
const PROCESSORS: [(Target, &str); 7] = [
    (
        SSE,
        "x86-64 x86-64-v2 core2 nehalem westmere silvermont goldmont tremont",
    ),
    (AVX, "sandybridge ivybridge"),
    (AVX2, "x86-64-v3 haswell broadwell skylake"),
    (Target::new(32, 16, true, 512), "znver1 znver2 znver3"),
    (
        Target::new(32, 16, true, 1280),
        "alderlake raptorlake meteorlake arrowlake lunarlake pantherlake sierraforest",
    ),
    (
        AVX512,
        "x86-64-v4 skylake-avx512 cascadelake cooperlake icelake-client icelake-server tigerlake \
         rocketlake sapphirerapids emeraldrapids graniterapids znver4 znver5",
    ),
    (
        NEON,
        "armv8-a cortex-a72 cortex-a76 cortex-a78 neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2 \
         apple-m1 apple-m2 apple-m3 apple-m4",
    ),
];

impl Target {
    const fn new(vector_bytes: i64, registers: i64, has_fma: bool, l2_kibibytes: i64) -> Self {
        Self {
            vector_bytes,
            registers,
            has_fma,
            l1_bytes: 32 << 10,
            l2_bytes: l2_kibibytes << 10,
        }
    }

    /// The last one that `context` was given, or else this processor.
    pub fn of(context: &Context) -> Self {
        context
            .provided()
            .last()
            .copied()
            .unwrap_or_else(Self::host)
    }

    /// This processor.
    pub fn host() -> Self {
        static HOST: LazyLock<Target> = LazyLock::new(|| {
            let typical = host_instructions();
            Target {
                l1_bytes: cache_bytes(0).unwrap_or(typical.l1_bytes),
                l2_bytes: cache_bytes(2).unwrap_or(typical.l2_bytes),
                ..typical
            }
        });
        *HOST
    }

    /// What every processor of this architecture has.
    pub fn baseline() -> Self {
        if cfg!(target_arch = "aarch64") {
            NEON
        } else {
            SSE
        }
    }

    /// The processor that LLVM calls `name`, such as `x86-64-v3`, or this one for `native`.
    pub fn named(name: &str) -> Result<Self, String> {
        if name == "native" {
            return Ok(Self::host());
        }
        let all = || {
            PROCESSORS
                .iter()
                .flat_map(|(target, names)| names.split(' ').map(move |name| (name, *target)))
        };
        let found = all().find(|known| known.0 == name).map(|known| known.1);
        found.ok_or_else(|| {
            let hint = did_you_mean(name, all().map(|known| known.0));
            format!("there is no description of the processor '{name}'{hint}")
        })
    }

    /// The same for a code generator that uses only vectors of 128 bits, and their registers.
    #[must_use]
    pub fn narrowed(self) -> Self {
        Self {
            vector_bytes: 16,
            registers: Self::baseline().registers,
            ..self
        }
    }
}

fn host_instructions() -> Target {
    #[cfg(target_arch = "x86_64")]
    for (is_there, target) in [
        (is_x86_feature_detected!("avx512vl"), AVX512),
        (
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            AVX2,
        ),
        (is_x86_feature_detected!("avx"), AVX),
    ] {
        if is_there {
            return target;
        }
    }
    Target::baseline()
}

/// The size of a cache by Linux's number for it.
fn cache_bytes(number: u32) -> Option<i64> {
    let path = format!("/sys/devices/system/cpu/cpu0/cache/index{number}/size");
    let text = std::fs::read_to_string(path).ok()?;
    let kibibytes: i64 = text.trim().strip_suffix('K')?.parse().ok()?;
    Some(kibibytes << 10)
}
