//! The target whose input names a random program and passes: `FAMILY SEED PASS;PASS`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fastrand::Rng;
use laminir::{Body, Context, Interpreter};
use laminir_programs as programs;

use crate::Outcome::{Checked, Refused};
use crate::running::{apply, describe};
use crate::{Verdict, pipelines};

/// A name, a generator, and a part of the names of the passes that have most to do in its programs.
type Family = (&'static str, fn(u64) -> String, &'static str);

const FAMILIES: [Family; 18] = [
    ("mixed", programs::mixed, ""),
    ("mixed", programs::mixed, ""),
    ("mixed", programs::mixed, "in"),
    ("mixed", programs::mixed, "ca"),
    ("integers", programs::integers, ""),
    ("corners", programs::corners, "c"),
    ("loops", programs::loops, "affine"),
    ("extremes", programs::extremes, "affine"),
    ("kernels", programs::kernels, "al-opt"),
    ("numbers", programs::numbers, "complex"),
    ("tensors", programs::tensors, "linalg"),
    ("tensors", programs::tensors, "buffer"),
    ("tensors", programs::tensors, "tensor"),
    ("models", programs::models, "tensor"),
    ("slots", programs::slots, "re"),
    ("strings", programs::strings, "string"),
    ("vectors", |seed| programs::vectors(seed, false), "vector-"),
    ("views", programs::views, "fold"),
];

/// LLVM takes many times as long as the rest, so it compiles only one program in so many.
const LLVM_SHARE: u64 = 4;

/// How Cranelift ends its error for one of its stated limits.
const CRANELIFT_LIMIT: &str = "; the LLVM back end can";

/// The tools that run a program as native code.
#[derive(Default)]
pub struct Compilers {
    cranelift: Option<PathBuf>,
    llvm: Option<PathBuf>,
}

impl Compilers {
    /// The `laminir` that `LAMINIR_TOOL` names, and the `laminir-native` that `LAMINIR_NATIVE` does.
    pub fn from_environment() -> Self {
        let named = |variable| std::env::var_os(variable).map(PathBuf::from);
        Self {
            cranelift: named("LAMINIR_TOOL"),
            llvm: named("LAMINIR_NATIVE"),
        }
    }
}

/// Passes that copy code multiply each other's growth, so a pipeline stops once the program is this
/// large.
const MAX_BYTES: usize = 100_000;

pub fn draw(random: &mut Rng) -> String {
    let (family, _, favourite) = FAMILIES[random.usize(..FAMILIES.len())];
    let passes = (0..random.usize(1..9)).map(|_| {
        let wanted = if random.u8(..3) == 0 { favourite } else { "" };
        std::iter::repeat_with(|| pipelines::draw(random))
            .find(|pass| pass.contains(wanted))
            .unwrap_or_default()
    });
    let passes = passes.collect::<Vec<_>>().join(";");
    format!("{family} {} {passes}", random.u32(..))
}

pub fn check(context: &Context, input: &str, compilers: &Compilers) -> Verdict {
    let &[family, seed, passes] = &input.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        return Ok(Refused);
    };
    let (Some((_, generate, _)), Ok(seed)) =
        (FAMILIES.iter().find(|it| it.0 == family), seed.parse())
    else {
        return Ok(Refused);
    };
    let mut text = generate(seed);
    let read = |text: &str, cause: &str| {
        context
            .parse("program", text)
            .map_err(|error| describe(cause, &error, context) + text)
    };
    let mut module = read(&text, "a generator is wrong")?;
    let expected = match Interpreter::default()
        .max_steps(100_000_000)
        .max_memory(64 << 20)
        .output_of(&module)
    {
        Ok(output) => output,
        Err(error)
            if ["overflow", "limit"]
                .iter()
                .any(|word| error.message().contains(word)) =>
        {
            return Ok(Refused);
        }
        Err(error) => return Err(describe("a generator is wrong", &error, context) + &text),
    };
    for pass in passes.trim_end().split(';') {
        let fault = |problem: String| format!("{problem}\n// Before {pass}:\n{text}");
        if apply(&mut module, pass).map_err(fault)?.is_err() {
            module = read(&text, pass)?;
            continue;
        }
        let after = module.to_string();
        if after != text {
            read(&after, &format!("unreadable IR after {pass}"))?;
            interpret(&module, pass, &expected).map_err(fault)?;
        }
        text = after;
        if text.len() > MAX_BYTES {
            break;
        }
    }
    let llvm = compilers
        .llvm
        .as_ref()
        .filter(|_| seed.is_multiple_of(LLVM_SHARE));
    for (backend, tool) in [("cranelift", compilers.cranelift.as_ref()), ("llvm", llvm)] {
        if let Some(tool) = tool {
            compile(tool, backend, &text, &expected)
                .map_err(|problem| format!("{problem}\n{text}"))?;
        }
    }
    Ok(Checked)
}

fn interpret(module: &Body, pass: &str, expected: &str) -> Result<(), String> {
    // A part of the lowering leaves casts, which mean something only once the rest has run.
    let mut module = module.clone();
    if module.to_string().contains("unrealized_conversion_cast")
        && apply(&mut module, "convert-to-llvm")?.is_err()
    {
        return Ok(());
    }
    let output = Interpreter::default().output_of(&module);
    compare(
        &output.map_err(|error| describe(pass, &error, module.context()))?,
        expected,
        pass,
    )
}

fn compile(tool: &Path, backend: &str, text: &str, expected: &str) -> Result<(), String> {
    let mut command = Command::new(tool);
    command
        .args(["run", "-", "--native", "--backend", backend])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let output = command.spawn().and_then(|mut child| {
        child
            .stdin
            .take()
            .expect("it is piped")
            .write_all(text.as_bytes())?;
        child.wait_with_output()
    });
    let output = output.map_err(|error| format!("cannot run {}: {error}", tool.display()))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        if errors.contains(CRANELIFT_LIMIT) {
            return Ok(());
        }
        return Err(format!(
            "{backend} ends with {}: {}",
            output.status,
            errors.split_once("error: ").map_or(&*errors, |it| it.1)
        ));
    }
    compare(&String::from_utf8_lossy(&output.stdout), expected, backend)
}

fn compare(output: &str, expected: &str, cause: &str) -> Result<(), String> {
    if output == expected {
        return Ok(());
    }
    let same = output
        .lines()
        .zip(expected.lines())
        .take_while(|(new, old)| new == old)
        .count();
    let [old, new] = [expected, output].map(|text| text.lines().nth(same).unwrap_or("nothing"));
    Err(format!(
        "{cause} changes the output\nline {} was {old}, and is {new}",
        same + 1
    ))
}

#[test]
fn every_op_of_every_dialect_is_drawn() {
    fn gather(body: &Body, names: &mut Vec<&str>) {
        for op in body.walk(body.root()) {
            names.push(body.kind(op).name());
            body.nested(op)
                .into_iter()
                .for_each(|nested| gather(nested, names));
        }
    }
    let context = crate::contexts().0;
    let mut names = Vec::new();
    let generators = [
        programs::mixed,
        programs::numbers,
        programs::tensors,
        |seed| programs::vectors(seed, false),
    ];
    for text in (0..150).flat_map(|seed| generators.map(|generate| generate(seed))) {
        gather(&context.parse("program", text).unwrap(), &mut names);
    }
    let missing: Vec<_> = context
        .op_kinds()
        // Patterns and definitions are no part of a program.
        .filter(|kind| !["pdl", "irdl"].contains(&kind.dialect()))
        // Passes make the first two, and most of `linalg` is one family.
        .filter(|kind| !["llvm", "bufferization", "linalg"].contains(&kind.dialect()))
        .map(|kind| kind.name())
        .filter(|it| !names.contains(it))
        .collect();
    assert_eq!(missing, ["builtin.unrealized_conversion_cast"]);
}
