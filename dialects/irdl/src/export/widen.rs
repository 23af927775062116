//! A constraint tree in the terms that IRDL has.
//!
//! IRDL has no predicates, and sees no parameters of a builtin type. There the constraint is
//! widened, so that it refuses only what is wrong, and keeps the words of what was meant.

use laminir::*;

#[derive(Clone, PartialEq)]
pub struct Node {
    pub form: Form,
    pub parts: Vec<Node>,
    /// The words of the narrower constraint that this stands for.
    pub narrowed: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Form {
    Any,
    Is(Entity),
    /// A quoted name or a reference.
    Base(String),
    /// A reference.
    Parametric(String),
    AnyOf,
    AllOf,
    /// Its one part is written once, and shared.
    Variable(Ident),
}

impl Node {
    fn new(form: Form, parts: Vec<Node>) -> Self {
        Self {
            form,
            parts,
            narrowed: None,
        }
    }

    fn leaf(form: Form) -> Self {
        Self::new(form, Vec::new())
    }

    fn is_exact(&self) -> bool {
        self.narrowed.is_none() && self.parts.iter().all(Self::is_exact)
    }

    /// The same set, with the words of `meant` in place of those of its parts.
    fn standing_for(self, meant: &ConstraintTree) -> Self {
        let mut node = self.without_words();
        if let Form::Variable(_) = node.form {
            node = Self::new(Form::AllOf, vec![node]);
        }
        node.narrowed = Some(meant.to_string());
        node
    }

    fn without_words(self) -> Self {
        if let Form::Variable(_) = self.form {
            return self;
        }
        let parts = self.parts.into_iter().map(Self::without_words).collect();
        match self.form {
            Form::AllOf => Self::all_of(parts),
            form => Self::new(form, parts),
        }
    }

    /// The intersection, without the parts that add nothing.
    fn all_of(all: Vec<Node>) -> Self {
        let mut parts: Vec<Node> = Vec::new();
        for part in all {
            let is_implied = part.is_exact()
                && match part.form {
                    Form::Any => true,
                    Form::AnyOf => parts.iter().any(|earlier| part.covers(earlier)),
                    _ => false,
                };
            if !is_implied && !parts.contains(&part) {
                parts.push(part);
            }
        }
        // MLIR judges an intersection inside a union by its first part.
        parts.sort_by_key(|part| part.bases().is_none());
        match parts.len() {
            0 => Self::leaf(Form::Any),
            1 => parts.remove(0),
            _ => Self::new(Form::AllOf, parts),
        }
    }

    /// Whether this union has `other` among its parts, or all the parts of that.
    fn covers(&self, other: &Node) -> bool {
        self.parts.contains(other)
            || other.form == Form::AnyOf && other.parts.iter().all(|it| self.parts.contains(it))
    }

    /// The parametric bases that it can match. `None` if it could match anything, or if a union in
    /// it repeats one: MLIR loads no union with such a part.
    fn bases(&self) -> Option<Vec<&str>> {
        match &self.form {
            Form::Any => None,
            Form::Is(_) | Form::Base(_) => Some(Vec::new()),
            Form::Parametric(base) => Some(vec![base]),
            Form::AllOf | Form::Variable(_) => self.parts[0].bases(),
            Form::AnyOf => {
                let mut all = Vec::new();
                for part in &self.parts {
                    let bases = part.bases()?;
                    require(!bases.iter().any(|base| all.contains(base)))?;
                    all.extend(bases);
                }
                Some(all)
            }
        }
    }
}

/// Knows which bases the file defines.
pub struct Widener(pub Vec<EntityBase>);

impl Widener {
    pub fn widen(&self, tree: &ConstraintTree) -> Node {
        let parts = || {
            tree.parts()
                .iter()
                .map(|part| self.widen(part))
                .collect::<Vec<_>>()
        };
        match tree {
            ConstraintTree::Any => Node::leaf(Form::Any),
            ConstraintTree::Is(only) => self.one_value(*only, tree),
            ConstraintTree::Base(sort, name) => self.base(*sort, name, tree),
            ConstraintTree::Parametric(base, _) => match self.reference(base.sort(), base.name()) {
                Some(reference) => Node::new(Form::Parametric(reference), parts()),
                None => self.base(base.sort(), base.name(), tree).standing_for(tree),
            },
            ConstraintTree::AnyOf(_) => self.any_of(parts(), tree),
            ConstraintTree::AllOf(_) => Node::all_of(parts()),
            ConstraintTree::Variable(name, _) => Node::new(Form::Variable(*name), parts()),
            ConstraintTree::Predicate(..) => Node::leaf(Form::Any).standing_for(tree),
            ConstraintTree::Named(_, named) => match self.widen(named) {
                exact if exact.is_exact() => exact,
                wider => wider.standing_for(tree),
            },
        }
    }

    /// `@dialect::@name`, if the file defines that base.
    fn reference(&self, sort: Sort, name: &str) -> Option<String> {
        require(
            self.0
                .iter()
                .any(|it| it.sort() == sort && it.name() == name),
        )?;
        let (dialect, rest) = name.split_once('.')?;
        Some(SymbolPath::new(dialect, [Ident::new(rest)]).to_string())
    }

    fn base(&self, sort: Sort, name: &str, meant: &ConstraintTree) -> Node {
        match self.reference(sort, name) {
            Some(reference) => Node::leaf(Form::Base(reference)),
            None if name.starts_with("builtin.") => {
                Node::leaf(Form::Base(format!("\"{}{name}\"", sort.sigil())))
            }
            None => Node::leaf(Form::Any).standing_for(meant),
        }
    }

    /// The file is read before its dialects exist, so it can spell out only builtin values.
    fn one_value(&self, only: Entity, meant: &ConstraintTree) -> Node {
        if is_builtin(only) {
            return Node::leaf(Form::Is(only));
        }
        let base = only.base();
        let parameters = only.parameters();
        match self.reference(base.sort(), base.name()) {
            Some(reference) if parameters.is_empty() => Node::leaf(Form::Base(reference)),
            Some(reference) => {
                let parts = parameters
                    .iter()
                    .map(|&it| self.widen(&ConstraintTree::is(it)));
                Node::new(Form::Parametric(reference), parts.collect())
            }
            None => self
                .base(base.sort(), base.name(), meant)
                .standing_for(meant),
        }
    }

    fn any_of(&self, mut parts: Vec<Node>, meant: &ConstraintTree) -> Node {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        if parts.contains(&Node::leaf(Form::Any)) {
            return Node::leaf(Form::Any);
        }
        let mut union = Node::new(Form::AnyOf, parts);
        if union.bases().is_some() {
            return union;
        }
        for part in &mut union.parts {
            if let Form::Parametric(base) = &part.form {
                *part = Node::leaf(Form::Base(base.clone()));
            }
        }
        if union.bases().is_none() {
            union = Node::leaf(Form::Any);
        }
        union.standing_for(meant)
    }
}

fn is_builtin(entity: Entity) -> bool {
    let mut is_all_builtin = entity.base().name().starts_with("builtin.");
    entity.for_each_child(&mut |child| is_all_builtin &= is_builtin(child));
    is_all_builtin
}
