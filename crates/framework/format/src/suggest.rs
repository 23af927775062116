//! Messages about misspelt names.

/// "unknown `what` `name`", with the closest of `known`, or else all of them.
pub fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> String {
    let known = || known.iter().map(AsRef::as_ref);
    let hint = match known().min_by_key(|other| distance(name, other)) {
        Some(closest) if distance(name, closest) <= name.len().div_ceil(3) => {
            format!("; did you mean `{closest}`?")
        }
        Some(_) => format!(
            "; expected one of `{}`",
            known().collect::<Vec<_>>().join("`, `")
        ),
        None => String::new(),
    };
    format!("unknown {what} `{name}`{hint}")
}

/// The one of `known` that `name` is a single slip of the keyboard away from.
pub fn slip_for<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    known
        .iter()
        .copied()
        .find(|other| distance(name, other) <= 1)
}

fn distance(name: &str, other: &str) -> usize {
    strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase())
}
