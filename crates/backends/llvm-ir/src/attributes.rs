//! The attributes of functions, calls, arguments and results. Each text starts with a space.

use laminir::prelude::*;
use laminir_llvm::metadata::Node;
use laminir_llvm::{CallingConvention, ConstantRange, FramePointer, UnwindTable};

use crate::text::{put, quoted};
use crate::types::Types;

/// The attributes of a function that LLVM has a keyword for. Any other is a string.
const KEYWORDS: &str = "alwaysinline argmemonly builtin cold convergent coro_elide_safe coro_only_destroy_when_complete \
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize \
    mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree \
    noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds \
    nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize \
    presplitcoroutine readnone readonly returns_twice safestack sanitize_address sanitize_alloc_token \
    sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime \
    sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack skipprofile speculatable \
    speculative_load_hardening ssp sspreq sspstrong strictfp willreturn writeonly";

/// Flags of a function or a call, and what LLVM calls them.
const FLAGS: [(&str, &str); 15] = [
    ("convergent", "convergent"),
    ("no_inline", "noinline"),
    ("always_inline", "alwaysinline"),
    ("inline_hint", "inlinehint"),
    ("no_unwind", "nounwind"),
    ("will_return", "willreturn"),
    ("optimize_none", "optnone"),
    ("arm_streaming", "\"aarch64_pstate_sm_enabled\""),
    ("arm_locally_streaming", "\"aarch64_pstate_sm_body\""),
    (
        "arm_streaming_compatible",
        "\"aarch64_pstate_sm_compatible\"",
    ),
    ("arm_new_za", "\"aarch64_new_za\""),
    ("arm_in_za", "\"aarch64_in_za\""),
    ("arm_out_za", "\"aarch64_out_za\""),
    ("arm_inout_za", "\"aarch64_inout_za\""),
    ("arm_preserves_za", "\"aarch64_preserves_za\""),
];

/// The properties that LLVM has as strings, with `-` for each `_` in their names.
const STRINGS: [&str; 12] = [
    "target_cpu",
    "tune_cpu",
    "prefer_vector_width",
    "reciprocal_estimates",
    "no_infs_fp_math",
    "no_nans_fp_math",
    "no_signed_zeros_fp_math",
    "denormal_fp_math",
    "denormal_fp_math_f32",
    "fp_contract",
    "instrument_function_entry",
    "instrument_function_exit",
];

/// Those of `op`, which is a function or a call.
pub fn of_function(body: &Body, op: Op) -> Result<String, String> {
    let mut out = String::new();
    let own = body
        .named_attributes(op)
        .take(body.properties(op).iter().flatten().count());
    for (name, value) in own {
        match name.as_str() {
            name if let Some(found) = FLAGS.iter().find(|flag| flag.0 == name) => {
                put!(out, " {}", found.1)
            }
            name if STRINGS.contains(&name) => {
                let text = value
                    .as_str()
                    .map_or_else(|| value.to_string(), String::from);
                put!(out, " \"{}\"={}", name.replace('_', "-"), quoted(text));
            }
            "passthrough" => out += &passthrough(value.as_array().unwrap_or_default())?,
            "memory_effects" => out.extend(Node::of(value).map(memory_effects)),
            "frame_pointer" if let Some(kind) = FramePointer::decode(value) => {
                put!(
                    out,
                    " \"frame-pointer\"={}",
                    quoted(kind.to_string().trim_matches('"'))
                );
            }
            "uwtable_kind" => match UnwindTable::decode(value) {
                Some(UnwindTable::Sync) => out += " uwtable(sync)",
                Some(UnwindTable::Async) => out += " uwtable",
                _ => {}
            },
            "target_features" if let Some(node) = Node::of(value) => {
                let features: Vec<_> = node
                    .list("features")
                    .iter()
                    .filter_map(|it| it.as_str())
                    .collect();
                put!(out, " \"target-features\"={}", quoted(features.join(",")));
            }
            "vscale_range" if let Some(range) = Node::of(value) => {
                let [least, greatest] =
                    ["minRange", "maxRange"].map(|end| range.number(end).unwrap_or(0));
                put!(out, " vscale_range({least}, {greatest})");
            }
            _ => {}
        }
    }
    Ok(out)
}

/// In the keywords of LLVM 15, which may say less than the record does.
fn memory_effects(effects: &Node) -> String {
    let touched: Vec<_> = effects
        .fields()
        .filter(|field| field.1.as_str() != Some("none"))
        .collect();
    let all_are = |access| touched.iter().all(|field| field.1.as_str() == Some(access));
    let access = match () {
        _ if touched.is_empty() => return " readnone".into(),
        _ if all_are("read") => " readonly",
        _ if all_are("write") => " writeonly",
        _ => "",
    };
    let places: Vec<_> = touched.iter().map(|field| field.0).collect();
    let place = match places[..] {
        ["argMem"] => " argmemonly",
        ["inaccessibleMem"] | ["inaccessibleMem", "targetMem0", "targetMem1"] => {
            " inaccessiblememonly"
        }
        ["argMem", "inaccessibleMem"]
        | ["argMem", "inaccessibleMem", "targetMem0", "targetMem1"] => {
            " inaccessiblemem_or_argmemonly"
        }
        _ => "",
    };
    format!("{access}{place}")
}

/// Each item is a name, or a pair of a name and a value.
pub fn passthrough(items: &[Attribute]) -> Result<String, String> {
    let mut out = String::new();
    for &item in items {
        let (name, value) = match (item.as_str(), item.as_array()) {
            (Some(name), _) => (name, None),
            (_, Some(&[name, value]))
                if let (Some(name), Some(value)) = (name.as_str(), value.as_str()) =>
            {
                (name, Some(value))
            }
            _ => {
                return Err(format!(
                    "passes on {item}, which is neither a string nor a pair of strings"
                ));
            }
        };
        let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
        match value {
            None if is_keyword || name == "uwtable" => put!(out, " {name}"),
            None => put!(out, " {}", quoted(name)),
            Some(_) if is_keyword => {
                return Err(format!(
                    "passes on '{name}' with a value, but it takes none"
                ));
            }
            Some(value) => match value
                .parse()
                .ok()
                .and_then(|number| with_number(name, number))
            {
                Some(text) => put!(out, " {text}"),
                None => put!(out, " {}={}", quoted(name), quoted(value)),
            },
        }
    }
    Ok(out)
}

/// An attribute that LLVM keeps as one number, but writes in its own way.
fn with_number(name: &str, number: u64) -> Option<String> {
    const KINDS: [&str; 6] = [
        "alloc",
        "realloc",
        "free",
        "uninitialized",
        "zeroed",
        "aligned",
    ];
    let high = number >> 32;
    let low = number as u32;
    Some(match name {
        "alignstack" => format!("alignstack({number})"),
        "uwtable" if number == 1 => "uwtable(sync)".into(),
        "uwtable" => "uwtable".into(),
        "vscale_range" => format!("vscale_range({high}, {low})"),
        "allocsize" if low == u32::MAX => format!("allocsize({high})"),
        "allocsize" => format!("allocsize({high}, {low})"),
        "allockind" => {
            let kinds: Vec<_> = (0..KINDS.len())
                .filter(|bit| number >> bit & 1 == 1)
                .map(|bit| KINDS[bit])
                .collect();
            format!("allockind(\"{}\")", kinds.join(","))
        }
        _ => return None,
    })
}

/// Those of argument or result number `index`, where `all` has a dictionary for each.
pub fn of_parameter(
    all: Option<&[Attribute]>,
    index: usize,
    types: &mut Types,
) -> Result<String, String> {
    let entries = all.and_then(|all| all.get(index)?.as_dictionary());
    let mut out = String::new();
    for &(name, value) in entries.unwrap_or_default() {
        let Some(name) = name.as_str().strip_prefix("llvm.") else {
            continue;
        };
        let wrong = || format!("has {value} for 'llvm.{name}', which LLVM does not take there");
        match name {
            "allocalign" | "allocptr" | "dead_on_return" | "dead_on_unwind" | "immarg"
            | "inreg" | "nest" | "noalias" | "nocapture" | "nofree" | "nonnull" | "noundef"
            | "readnone" | "readonly" | "returned" | "signext" | "writable" | "writeonly"
            | "zeroext" => put!(out, " {name}"),
            "byref" | "byval" | "elementtype" | "inalloca" | "preallocated" | "sret" => {
                put!(
                    out,
                    " {name}({})",
                    types.text(value.as_type().ok_or_else(wrong)?)?
                );
            }
            "align" => put!(
                out,
                " align {}",
                alignment(value.as_i64().ok_or_else(wrong)?)?
            ),
            "alignstack" | "dereferenceable" | "dereferenceable_or_null" => {
                put!(
                    out,
                    " {name}({})",
                    value
                        .as_i64()
                        .filter(|&bytes| bytes > 0)
                        .ok_or_else(wrong)?
                );
            }
            "range" => {
                let range = value.get::<ConstantRange>().ok_or_else(wrong)?;
                put!(out, " range(i{} ", range.lower.width());
                range.lower.write_decimal(true, &mut out);
                out += ", ";
                range.upper.write_decimal(true, &mut out);
                out += ")";
            }
            _ => {}
        }
    }
    Ok(out)
}

/// `bytes`, if LLVM takes that as an alignment.
pub fn alignment(bytes: i64) -> Result<i64, String> {
    if (bytes as u64).is_power_of_two() && (1..=1 << 32).contains(&bytes) {
        return Ok(bytes);
    }
    Err(format!(
        "has the alignment {bytes}, which is no power of two up to 2^32"
    ))
}

/// `, align 8`. An alignment of 0 is none.
pub fn optional_alignment(bytes: Option<i64>) -> Result<String, String> {
    let bytes = bytes
        .filter(|&bytes| bytes != 0)
        .map(alignment)
        .transpose()?;
    Ok(bytes
        .map(|bytes| format!(", align {bytes}"))
        .unwrap_or_default())
}

pub fn convention(convention: CallingConvention) -> String {
    match convention {
        CallingConvention::C => String::new(),
        CallingConvention::Fast | CallingConvention::Cold => format!(" {convention}"),
        other => format!(" cc {}", other as u32),
    }
}
