//! Compiles a Toy program and runs it, in the interpreter or natively, or prints its IR after some stage.

use std::process::ExitCode;

use laminir::prelude::*;
use toy::Stage;

const USAGE: &str = "usage: toyc FILE [--native|source|structs|shapes|loops]";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let context = toy::driver().context().build();
    match output(&context, &arguments) {
        Ok(text) => {
            print!("{text}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprint!("{}", context.render(&error, false));
            ExitCode::FAILURE
        }
    }
}

fn output(context: &Context, arguments: &[String]) -> Result<String> {
    let error = |message: &str| Diagnostic::error(Location::UNKNOWN, message);
    let (path, stage) = match arguments {
        [path] => (path, None),
        [path, flag] if flag == "--native" => (path, None),
        [path, stage] => (path, Some(Stage::named(stage).ok_or_else(|| error(USAGE))?)),
        _ => return Err(error(USAGE)),
    };
    let text =
        std::fs::read_to_string(path).map_err(|cause| error(&format!("cannot read {path}: {cause}")))?;
    let module = toy::compile(context, path, &text, stage.unwrap_or(Stage::Loops))?;
    match stage {
        Some(_) => Ok(module.to_string()),
        None if arguments.len() > 1 => laminir::native::Native.output_of(module),
        None => Interpreter::default().output_of(&module),
    }
}
