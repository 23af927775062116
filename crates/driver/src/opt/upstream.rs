//! What `mlir-opt` has and Laminir lacks, so that an error can say where to turn. The lists are
//! searched only once there is an error.

use laminir_core::Context;
use laminir_passes::PassInfo;

/// The file starts with an account of its format.
const LISTS: &str = include_str!("upstream.txt");

/// The lines of one list, each as its first word and the rest.
fn list(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut lists = LISTS.split("\n== ");
    let lines = lists.find_map(|text| text.strip_prefix(name)?.strip_prefix('\n'));
    let lines = lines.unwrap_or_default().lines();
    lines.map(|line| line.split_once(' ').unwrap_or((line, "")))
}

fn look_up(list_name: &str, name: &str) -> Option<&'static str> {
    let (_, rest) = list(list_name).find(|&(first, _)| first == name && !name.is_empty())?;
    Some(rest)
}

/// What to do about `--NAME`, if that is a flag or a pass of `mlir-opt`.
pub fn about_flag(context: &Context, name: &str) -> Option<String> {
    match look_up("flags", name) {
        Some("") => Some("only mlir-opt has it".into()),
        Some(advice) => Some(format!("only mlir-opt has it, but {advice}")),
        None => about_pass(context, name, None),
    }
}

/// What to do about a pass of `mlir-opt`, or about an option of one.
pub fn about_pass(context: &Context, pass: &str, option: Option<&str>) -> Option<String> {
    if let Some(option) = option {
        look_up("options", pass)?
            .split(' ')
            .find(|&it| it == option)?;
        let nest = look_up("nests", pass).unwrap_or_default();
        return Some(through_upstream(
            context,
            nest,
            &format!("{pass}{{{option}=...}}"),
        ));
    }
    if let Some(successor) = look_up("removed", pass) {
        return Some(format!("MLIR has replaced it by '{successor}'"));
    }
    Some(through_upstream(context, look_up("passes", pass)?, pass))
}

fn through_upstream(context: &Context, nest: &str, pass: &str) -> String {
    let pipeline = match nest {
        "" => pass.to_owned(),
        _ => format!("{nest}({pass})"),
    };
    let forms = format!(
        "write --upstream='passes={pipeline}', or upstream{{passes={pipeline}}} in a pipeline"
    );
    if (context.provided::<PassInfo>()).any(|pass| pass.name() == "upstream") {
        format!("--upstream has it: {forms}")
    } else {
        format!("--upstream has it, in the `laminir` tool or with the feature `native`: {forms}")
    }
}
