//! The tree of a constraint, and its two uses: checking an entity, and finding the only one.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::{Attribute, Entity, EntityBase, Ident, Sort, Type};

/// A set of types or attributes. A type counts as the attribute that holds it, and the reverse.
#[derive(Clone, Debug)]
pub enum ConstraintTree {
    /// Everything.
    Any,
    /// One type or attribute.
    Is(Entity),
    /// Those whose [base](Type::base) has this full name, whatever their parameters.
    Base(Sort, &'static str),
    /// Those of this base whose parameters are each in their own set.
    Parametric(EntityBase, Vec<ConstraintTree>),
    /// The union. The first set that holds an entity is the one that binds variables.
    AnyOf(Vec<ConstraintTree>),
    /// The intersection.
    AllOf(Vec<ConstraintTree>),
    /// One member of the set, the same wherever one op, type or attribute has this name.
    Variable(Ident, Arc<ConstraintTree>),
    /// Those that pass a test in Rust, which these words describe.
    Predicate(String, Predicate),
    /// The same set, which messages describe in these words.
    Named(String, Arc<ConstraintTree>),
}

/// The test of a [`ConstraintTree::Predicate`].
#[derive(Clone, Copy, Debug)]
pub enum Predicate {
    /// Only a type can pass.
    OnType(fn(Type) -> bool),
    /// A type is tested as the attribute that holds it.
    OnAttribute(fn(Attribute) -> bool),
}

/// What the variables of constraints stand for, so far.
#[derive(Default)]
pub struct Bindings(SmallVec<[(Ident, Entity); 4]>);

impl Bindings {
    /// What `variable` stands for, once a constraint has met it.
    pub fn get(&self, variable: Ident) -> Option<Entity> {
        let found = self.0.iter().find(|(name, _)| *name == variable);
        found.map(|&(_, entity)| entity)
    }
}

impl ConstraintTree {
    /// The set of `entity` alone, which is [kept](Attribute::keep).
    pub fn is(entity: impl Into<Entity>) -> Self {
        let entity = entity.into().unwrapped();
        entity.keep();
        Self::Is(entity)
    }

    /// The members of a builtin base whose `parameter` is in `constraint`.
    ///
    /// # Panics
    ///
    /// If there is no such base or parameter.
    pub fn builtin(sort: Sort, base: &str, parameter: &str, constraint: Self) -> Self {
        let base = EntityBase::builtin(sort, base).expect("a builtin base");
        let position = base.parameter_names().position(|name| name == parameter);
        let mut parameters = vec![Self::Any; base.parameter_names().len()];
        parameters[position.expect("a parameter of the base")] = constraint;
        Self::Parametric(base, parameters)
    }

    /// The same set, described in `words` that follow "must be".
    #[must_use]
    pub fn named(self, words: impl Into<String>) -> Self {
        match self {
            Self::Named(_, tree) => Self::Named(words.into(), tree),
            tree => Self::Named(words.into(), Arc::new(tree)),
        }
    }

    /// The types of this set that pass `test`, described in `words`.
    #[must_use]
    pub fn narrowed_type(self, words: impl Into<String>, test: fn(Type) -> bool) -> Self {
        self.narrowed(words.into(), Predicate::OnType(test))
    }

    /// The attributes of this set that pass `test`, described in `words`.
    #[must_use]
    pub fn narrowed_attribute(self, words: impl Into<String>, test: fn(Attribute) -> bool) -> Self {
        self.narrowed(words.into(), Predicate::OnAttribute(test))
    }

    fn narrowed(self, words: String, test: Predicate) -> Self {
        let predicate = Self::Predicate(words.clone(), test);
        match self {
            Self::Any => predicate,
            wider => Self::AllOf(vec![wider, predicate]).named(words),
        }
    }

    /// The trees directly inside this one.
    pub fn parts(&self) -> &[ConstraintTree] {
        match self {
            Self::Any | Self::Is(_) | Self::Base(..) | Self::Predicate(..) => &[],
            Self::Parametric(_, parts) | Self::AnyOf(parts) | Self::AllOf(parts) => parts,
            Self::Variable(_, tree) | Self::Named(_, tree) => std::slice::from_ref(tree),
        }
    }

    /// Whether `entity` is in the set. If so, the variables that it meets are added to `bindings`;
    /// if not, `bindings` stays as it was.
    pub fn admits(&self, entity: impl Into<Entity>, bindings: &mut Bindings) -> bool {
        self.admits_unwrapped(entity.into().unwrapped(), bindings)
    }

    /// As [`admits`](Self::admits). The error is what the entity must be instead, in words.
    pub fn check(&self, entity: impl Into<Entity>, bindings: &mut Bindings) -> Result<(), String> {
        let entity = entity.into();
        if self.admits(entity, bindings) {
            Ok(())
        } else if self.admits(entity, &mut Bindings::default()) {
            let wanted = self.describe_under(bindings);
            Err(format!("{wanted} to go with the rest"))
        } else {
            Err(self.describe_under(bindings))
        }
    }

    fn admits_unwrapped(&self, entity: Entity, bindings: &mut Bindings) -> bool {
        let bound_before = bindings.0.len();
        let is_admitted = match self {
            Self::Any => true,
            Self::Is(only) => *only == entity,
            Self::Base(sort, name) => base(entity, *sort).is_some_and(|it| it.name() == *name),
            Self::Parametric(wanted, constraints) => {
                base(entity, wanted.sort()) == Some(*wanted)
                    && admit_each(constraints, &parameters(entity, wanted.sort()), bindings)
            }
            Self::AnyOf(sets) => sets.iter().any(|it| it.admits_unwrapped(entity, bindings)),
            Self::AllOf(sets) => sets.iter().all(|it| it.admits_unwrapped(entity, bindings)),
            Self::Variable(name, set) => {
                let bound = bindings.get(*name);
                if bound.is_none() {
                    bindings.0.push((*name, entity));
                }
                bound.is_none_or(|it| it == entity) && set.admits_unwrapped(entity, bindings)
            }
            Self::Predicate(_, Predicate::OnType(test)) => entity.as_type().is_some_and(test),
            Self::Predicate(_, Predicate::OnAttribute(test)) => test(entity.to_attribute()),
            Self::Named(_, set) => set.admits_unwrapped(entity, bindings),
        };
        if !is_admitted {
            bindings.0.truncate(bound_before);
        }
        is_admitted
    }

    /// The one member that the set can have under `bindings`, if the tree shows which it is.
    pub fn only_member(&self, bindings: &Bindings) -> Option<Entity> {
        match self {
            Self::Is(only) => Some(*only),
            Self::Parametric(base, constraints) => {
                let parameter = |it: &Self| Some(it.only_member(bindings)?.to_attribute());
                let parameters: Vec<_> =
                    constraints.iter().map(parameter).collect::<Option<_>>()?;
                base.build(&parameters).ok().map(Entity::unwrapped)
            }
            Self::AnyOf(sets) if sets.len() == 1 => sets[0].only_member(bindings),
            Self::AllOf(sets) => sets.iter().find_map(|set| set.only_member(bindings)),
            Self::Variable(name, set) => bindings.get(*name).or_else(|| set.only_member(bindings)),
            Self::Named(_, set) => set.only_member(bindings),
            Self::Any | Self::Base(..) | Self::AnyOf(_) | Self::Predicate(..) => None,
        }
    }
}

fn base(entity: Entity, sort: Sort) -> Option<EntityBase> {
    match sort {
        Sort::Type => entity.as_type().map(Type::base),
        Sort::Attribute => Some(entity.to_attribute().base()),
    }
}

fn parameters(entity: Entity, sort: Sort) -> Vec<Attribute> {
    match (entity, sort) {
        (Entity::Type(ty), Sort::Type) => ty.parameters(),
        _ => entity.to_attribute().parameters(),
    }
}

fn admit_each(sets: &[ConstraintTree], parameters: &[Attribute], bindings: &mut Bindings) -> bool {
    let mut pairs = sets.iter().zip(parameters);
    sets.len() == parameters.len() && pairs.all(|(set, &it)| set.admits(it, bindings))
}
