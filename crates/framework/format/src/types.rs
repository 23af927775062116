//! How the types of an op's fields follow from each other.

use crate::{Arity, Error, Field, Outline, Result, Role};

/// "The type of `target` follows from that of `source`." Both are [positions](Field::position).
#[derive(Clone, Copy, Debug)]
pub struct TypeRule {
    /// The field that gets a type.
    pub target: usize,
    /// `None` where the target's constraint admits one type only.
    pub source: Option<usize>,
    /// Whether the target names a function that gives its type. Otherwise the two are equal.
    pub is_transformed: bool,
}

impl TypeRule {
    fn same_type(target: &Field, source: &Field) -> Self {
        Self {
            target: target.position,
            source: Some(source.position),
            is_transformed: false,
        }
    }

    /// The rule for a field whose constraint has one member.
    pub fn exact(target: usize) -> Self {
        Self {
            target,
            source: None,
            is_transformed: false,
        }
    }
}

impl Outline {
    /// The rules of the traits `SameType` and `SameOperandType`. They tie each field to one: a single
    /// operand, if there is any.
    pub fn rules_of_traits(&self, has_trait: impl Fn(&str) -> bool) -> Vec<TypeRule> {
        let alike: Vec<&Field> = if has_trait("SameType") {
            self.values().collect()
        } else if has_trait("SameOperandType") {
            self.of(Role::Operand).collect()
        } else {
            Vec::new()
        };
        let unsuitability = |it: &&&Field| (it.role == Role::Output, it.arity != Arity::One);
        let Some(&source) = alike.iter().min_by_key(unsuitability) else {
            return Vec::new();
        };

        // A list is tied even to itself, since a rule looks only at the first value of its source.
        let is_checked = |it: &&Field| it.arity == Arity::Many || it.position != source.position;
        let targets = alike.into_iter().filter(is_checked);
        targets.map(|it| TypeRule::same_type(it, source)).collect()
    }

    /// The rule by which a builder knows the types of the result at `position`, if one is stated.
    pub fn rule_for_builder(&self, position: usize) -> Option<TypeRule> {
        let is_usable = |rule: &&TypeRule| {
            let is_given = |source: usize| self.fields[source].role != Role::Output;
            rule.target == position
                && rule.source.is_some_and(is_given)
                && (self.fields[position].arity == Arity::One || rule.is_transformed)
        };
        self.rules.iter().find(is_usable).copied()
    }

    /// Whether a builder knows the type of the result at `position`, if its constraint has one member
    /// once its variables are bound.
    pub fn can_be_exact(&self, position: usize) -> bool {
        let result = &self.fields[position];
        result.arity == Arity::One && self.is_bound(result, |field| field.role != Role::Output)
    }

    /// Whether the fields that are always there and whose types are known bind each variable of
    /// `target`.
    fn is_bound(&self, target: &Field, is_known: impl Fn(&Field) -> bool) -> bool {
        let sources = self.fields.iter();
        let sources = sources.filter(|field| field.arity == Arity::One && is_known(field));
        let bound: Vec<&String> = sources.flat_map(|it| &it.bound_variables).collect();
        target.variables.iter().all(|it| bound.contains(&it))
    }

    /// The order in which a parser works out the types of all the fields but those whose indices are
    /// `written`.
    pub(crate) fn steps(&self, written: &[u8]) -> Result<Vec<TypeRule>> {
        let mut steps: Vec<TypeRule> = Vec::new();
        loop {
            let is_known = |field: &Field| {
                field.role == Role::Property
                    || written.contains(&field.index)
                    || steps.iter().any(|step| step.target == field.position)
            };
            let Some(step) = self.next_step(is_known) else {
                return Ok(steps);
            };

            let target = &self.fields[step.target];
            let needs_type = |reason: &str| {
                let name = &target.name;
                Error::at(target, format!("the format needs `type(${name})`{reason}"))
            };
            if target.role == Role::Output && target.arity != Arity::One && !step.is_transformed {
                return Err(needs_type(", to know how many there are"));
            }
            if step.source.is_none() && !self.is_bound(target, is_known) {
                return Err(needs_type(": nothing else binds its variables"));
            }
            steps.push(step);
        }
    }

    /// A way to the type of one more field: a rule, a rule in reverse, or else the field's constraint.
    fn next_step(&self, is_known: impl Fn(&Field) -> bool + Copy) -> Option<TypeRule> {
        let with_fields =
            |rule: &TypeRule| Some((*rule, &self.fields[rule.source?], &self.fields[rule.target]));
        for (rule, source, target) in self.rules.iter().filter_map(with_fields) {
            if is_known(source) && !is_known(target) {
                return Some(rule);
            }
        }

        for (rule, source, target) in self.rules.iter().filter_map(with_fields) {
            let is_reversible = !rule.is_transformed && target.arity == Arity::One;
            if is_reversible && is_known(target) && !is_known(source) {
                return Some(TypeRule::same_type(source, target));
            }
        }

        let is_inferred = |field: &Field| field.role == Role::Output && self.infers_results;
        let has_rule = |field: &Field| self.rules.iter().any(|rule| rule.target == field.position);
        let open = self.values().filter(|it| !is_known(it) && !is_inferred(it));
        let target = open.min_by_key(|it| (!self.is_bound(it, is_known), has_rule(it)))?;
        Some(TypeRule::exact(target.position))
    }
}
