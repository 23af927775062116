//! From [`Rule`]s to `pdl.pattern`s.
//!
//! PDL has no alternatives, so a rule gives one pattern for each member of a family, each order of
//! commutative operands, and each case that it lists. What PDL itself cannot test or compute becomes
//! a call of one of the [native functions](crate::natives).

mod alternatives;
mod draft;
mod expressions;
mod matching;
mod rewriting;

use std::collections::{HashMap, HashSet};

use draft::{Draft, Handle};
use laminir::rule::{OpPattern, Part, Rule, Variable};
use laminir::*;

/// Why a rule cannot be written in PDL.
type Obstacle = &'static str;

/// `patterns` as text for `--apply-rules`. Those that PDL cannot say are left out, with a comment.
pub fn export(patterns: impl IntoIterator<Item = PatternInfo>) -> String {
    let mut text = String::new();
    let mut names = HashSet::new();
    for pattern in patterns {
        let bodies = match &pattern.rule {
            Some(rule) if rule.is_data() => bodies(rule),
            _ => Err("it has Rust in it"),
        };
        let bodies = match bodies {
            Ok(bodies) => bodies,
            Err(obstacle) => {
                text += &format!("// {} is left out: {obstacle}.\n\n", pattern.name);
                continue;
            }
        };
        for line in pattern.docs.trim().lines().chain(pattern.text.lines()) {
            text += &format!("// {}\n", line.trim());
        }
        let benefit = pattern.benefit.min(i16::MAX.unsigned_abs());
        for body in bodies {
            let name = symbol(pattern.name, &mut names);
            text += &format!("pdl.pattern {name} : benefit({benefit}) {{\n{body}}}\n");
        }
        text += "\n";
    }
    text
}

/// `@name`, or if that is `taken`, the first of `@name.2`, `@name.3` and so on that is not.
fn symbol(name: &str, taken: &mut HashSet<String>) -> Attribute {
    let numbered = (2..).map(|number| format!("{name}.{number}"));
    let mut candidates = std::iter::once(name.to_owned()).chain(numbered);
    let free = candidates.find(|candidate| taken.insert(candidate.clone()));
    <SymbolRef as Property>::encode(Ident::new(&free.expect("the numbers never end")))
}

fn bodies(rule: &Rule) -> Result<Vec<String>, Obstacle> {
    if !rule.users.is_empty() {
        return Err("it matches the users of a value");
    }
    let variants = rule.root.variants();
    let roots = variants.iter().flat_map(alternatives::of_op);
    let mut bodies = Vec::new();
    for root in roots {
        let body = Exporter::new(rule).pattern(&root)?;
        if !bodies.contains(&body) {
            bodies.push(body);
        }
    }
    Ok(bodies)
}

/// An op that is matched or built.
struct KnownOp {
    kind: OpKind,
    is_swapped: bool,
    /// Its place in the draft.
    line: usize,
    /// The handles that some of its parts have so far.
    parts: Vec<(Part, Handle)>,
}

struct Exporter<'a> {
    rule: &'a Rule,
    draft: Draft,
    handles: HashMap<Variable, Handle>,
    ops: HashMap<Variable, KnownOp>,
}

impl<'a> Exporter<'a> {
    fn new(rule: &'a Rule) -> Self {
        Self {
            rule,
            draft: Draft::default(),
            handles: HashMap::new(),
            ops: HashMap::new(),
        }
    }

    /// The lines between the braces of the pattern for one alternative of the rule's root.
    fn pattern(mut self, root: &OpPattern) -> Result<String, Obstacle> {
        let root = self.match_op(root, false)?;
        self.guards()?;
        self.draft.start_rewrite(root);
        self.steps()?;
        Ok(self.draft.text())
    }
}
