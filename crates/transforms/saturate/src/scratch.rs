//! A block in which a few nodes become ops, for one rule to run on.

use egg::Id;
use foldhash::HashMap;
use laminir::LonePattern;
use laminir::prelude::*;

use crate::graph::{Graph, Node};

pub(crate) struct Scratch {
    body: Body,
    block: Block,
    /// The argument that stands for any value of a class.
    arguments: HashMap<Id, Value>,
    classes: HashMap<Value, Id>,
}

impl Scratch {
    pub fn new(context: &Context) -> Self {
        let mut body = Body::new(context, NewOp::of_kind(Module::kind()));
        let block = body.append_block(body.regions(body.root())[0], &[], Location::UNKNOWN);
        Self {
            body,
            block,
            arguments: HashMap::default(),
            classes: HashMap::default(),
        }
    }

    fn append(&mut self, new: NewOp) -> Op {
        let op = self.body.create(new.at(Location::UNKNOWN));
        self.body.move_op(op, InsertPoint::End(self.block));
        op
    }

    fn clear(&mut self) {
        while let Some(op) = self.body.last_op(self.block) {
            self.body.erase_op(op);
        }
    }

    /// The head of `op` of `source` without the flags that can make poison, and whether it has had any.
    pub fn plain_head(
        &mut self,
        op: Op,
        source: &Body,
        graph: &mut Graph,
    ) -> Option<(usize, bool)> {
        let argument = |ty| self.body.add_argument(self.block, ty, Location::UNKNOWN);
        let operands: Vec<Value> = source
            .types_of(source.operands(op))
            .into_iter()
            .map(argument)
            .collect();
        let copy = self.append(source.blueprint(op).with_operands(&operands));
        let head = Rewriter::new(&mut self.body, None)
            .drop_poison_flags(copy)
            .map(|had_flags| (graph.head_of(copy, &self.body), had_flags));
        self.clear();
        head
    }

    /// Applies `pattern` to the first of `nodes`, or else folds that. Returns the class of the result.
    pub fn rewrite(
        &mut self,
        pattern: Option<&LonePattern>,
        nodes: &[(Id, Node)],
        constants: &HashMap<Id, Node>,
        graph: &mut Graph,
    ) -> Option<Id> {
        let mut builder = Builder {
            unbuilt: nodes.iter().collect(),
            built: Vec::new(),
            constants,
            graph,
        };
        let old = builder.value(nodes[0].0, self);
        let ty = self.body.type_of(old);
        let new = self
            .replacement(pattern, old)
            .filter(|&new| self.body.type_of(new) == ty);
        let class = new.and_then(|new| self.class_of(new, graph));
        self.clear();
        class
    }

    fn replacement(&mut self, pattern: Option<&LonePattern>, old: Value) -> Option<Value> {
        let root = self.body.defining_op(old)?;
        let Some(pattern) = pattern else {
            return match Folder::new(&self.body).fold(root)?[..] {
                [Fold::Value(value)] => Some(value),
                [Fold::Constant(constant)] => {
                    let new = self.body.context().constant_op(
                        constant,
                        self.body.type_of(old),
                        Some(self.body.kind(root)),
                    )?;
                    let op = self.append(new);
                    Some(self.body.result(op))
                }
                _ => None,
            };
        };
        let user = self.append(
            NewOp::of_kind(UnrealizedCast::kind())
                .with_operands(&[old])
                .with_result_types(&[Type::I1]),
        );
        pattern
            .apply(root, &mut self.body)
            .then(|| self.body.operands(user)[0])
    }

    /// Adds the ops that compute `value`. `None` if one of them cannot be a node.
    fn class_of(&self, value: Value, graph: &mut Graph) -> Option<Id> {
        let body = &self.body;
        let Some(op) = body.defining_op(value) else {
            return self.classes.get(&value).copied();
        };
        require(
            body.results(op).len() == 1 && body.regions(op).is_empty() && body.is_effect_free(op),
        )?;
        let children = body
            .operands(op)
            .iter()
            .map(|&it| self.class_of(it, graph))
            .collect::<Option<_>>()?;
        let head = graph.head_of(op, body);
        Some(graph.classes.add(Node { head, children }))
    }
}

struct Builder<'a> {
    unbuilt: Vec<&'a (Id, Node)>,
    built: Vec<(Id, Value)>,
    constants: &'a HashMap<Id, Node>,
    graph: &'a Graph,
}

impl Builder<'_> {
    /// The chosen node of `class`, or else its constant, or else its argument.
    fn value(&mut self, class: Id, scratch: &mut Scratch) -> Value {
        if let Some(&(_, value)) = self.built.iter().find(|it| it.0 == class) {
            return value;
        }
        let chosen = self
            .unbuilt
            .iter()
            .position(|it| it.0 == class)
            .map(|at| &self.unbuilt.remove(at).1);
        let Some(node) = chosen.or_else(|| self.constants.get(&class)) else {
            return *scratch.arguments.entry(class).or_insert_with(|| {
                let ty = self.graph.heads[self.graph.classes[class].nodes[0].head].ty;
                let argument = scratch
                    .body
                    .add_argument(scratch.block, ty, Location::UNKNOWN);
                scratch.classes.insert(argument, class);
                argument
            });
        };
        let operands: Vec<Value> = node
            .children
            .iter()
            .map(|&it| self.value(it, scratch))
            .collect();
        let op = scratch.append(
            self.graph
                .op(node)
                .expect("only ops are chosen")
                .with_operands(&operands),
        );
        self.built.push((class, scratch.body.result(op)));
        scratch.body.result(op)
    }
}
