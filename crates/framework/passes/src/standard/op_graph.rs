//! `--view-op-graph`.

use std::fmt::Write;

use laminir_core::{Block, Body, Definition, Op, Result, Table, Value};

use crate::{Pass, PassContext, PassOptions};

/// Prints the ops as a Graphviz graph: a node for each op and block argument, and a box for each
/// block and for each op with regions.
pub struct ViewOpGraph {
    max_label: usize,
    attributes: bool,
    result_types: bool,
    data_flow: bool,
    control_flow: bool,
}

impl Default for ViewOpGraph {
    fn default() -> Self {
        Self {
            max_label: 20,
            attributes: true,
            result_types: true,
            data_flow: true,
            control_flow: false,
        }
    }
}

impl Pass for ViewOpGraph {
    const NAME: &str = "view-op-graph";
    const SUMMARY: &str = "Print the ops as a Graphviz graph";
    const SUITS_ANY_INDEX: bool = true;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "max-label-len",
            "The most characters of a type or attribute",
            &mut self.max_label,
        );
        options.add(
            "print-attrs",
            "Show properties and attributes",
            &mut self.attributes,
        );
        options.add(
            "print-result-types",
            "Show the types of results",
            &mut self.result_types,
        );
        options.add(
            "print-data-flow-edges",
            "Draw an edge to each operand",
            &mut self.data_flow,
        );
        options.add(
            "print-control-flow-edges",
            "Draw a dashed edge to what runs next",
            &mut self.control_flow,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut graph = Graph {
            settings: self,
            nodes: String::new(),
            edges: String::new(),
            count: 0,
        };
        graph.body(cx);
        cx.print(&format!(
            "digraph G {{\nnode [shape=box, fontname=monospace];\n{}{}}}\n",
            graph.nodes, graph.edges
        ));
        Ok(())
    }
}

struct Graph<'a> {
    settings: &'a ViewOpGraph,
    nodes: String,
    /// They come last, since naming a node in an edge would put it in the edge's box.
    edges: String,
    count: usize,
}

/// The numbers of the nodes of one body.
#[derive(Default)]
struct Nodes {
    ops: Table<Op, usize>,
    arguments: Table<Value, usize>,
}

impl Graph<'_> {
    fn short(&self, item: impl ToString) -> String {
        let text = item.to_string();
        text.char_indices()
            .nth(self.settings.max_label)
            .map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
    }

    fn node(&mut self, lines: &[String], style: &str) -> usize {
        let escape = |line: &String| {
            line.replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
        };
        self.count += 1;
        let label = lines.iter().map(escape).collect::<Vec<_>>().join("\\n");
        _ = writeln!(self.nodes, "v{} [label=\"{label}\"{style}];", self.count);
        self.count
    }

    fn open_box(&mut self, style: &str) {
        self.count += 1;
        _ = writeln!(
            self.nodes,
            "subgraph cluster_{} {{\nstyle={style};",
            self.count
        );
    }

    /// Returns the node of the root.
    fn body(&mut self, body: &Body) -> usize {
        let mut nodes = Nodes::default();
        self.op(body, body.root(), &mut nodes);
        for op in body.walk(body.root()) {
            for (index, &operand) in body
                .operands(op)
                .iter()
                .enumerate()
                .filter(|_| self.settings.data_flow)
            {
                let from = match body.definition(operand) {
                    Definition::Result(producer, _) => nodes.ops[producer],
                    Definition::Argument(..) => nodes.arguments[operand],
                };
                let label = if body.operands(op).len() > 1 {
                    format!(" [label={index}]")
                } else {
                    String::new()
                };
                _ = writeln!(self.edges, "v{from} -> v{}{label};", nodes.ops[op]);
            }
            let targets = body
                .successors(op)
                .iter()
                .filter_map(|&block| body.first_op(block));
            for next in body
                .next_op(op)
                .into_iter()
                .chain(targets)
                .filter(|_| self.settings.control_flow)
            {
                _ = writeln!(
                    self.edges,
                    "v{} -> v{} [style=dashed];",
                    nodes.ops[op], nodes.ops[next]
                );
            }
        }
        nodes.ops[body.root()]
    }

    fn op(&mut self, body: &Body, op: Op, nodes: &mut Nodes) {
        if let Some(nested) = body.nested(op) {
            nodes.ops[op] = self.body(nested);
            return;
        }
        let mut lines = vec![body.kind(op).to_string()];
        if self.settings.attributes {
            let properties = body.kind(op).0.properties.iter().zip(body.properties(op));
            let properties = properties.filter_map(|(field, value)| Some((field.name, (*value)?)));
            let all = properties.chain(
                body.attributes(op)
                    .iter()
                    .map(|&(name, value)| (name.as_str(), value)),
            );
            lines.extend(all.map(|(name, value)| format!("{name} = {}", self.short(value))));
        }
        let results = body
            .results(op)
            .iter()
            .filter(|_| self.settings.result_types);
        lines.extend(results.map(|&result| format!("-> {}", self.short(body.type_of(result)))));
        if body.regions(op).is_empty() {
            nodes.ops[op] = self.node(&lines, "");
            return;
        }
        self.open_box("solid");
        nodes.ops[op] = self.node(&lines, ", style=filled");
        body.regions(op)
            .iter()
            .flat_map(|&region| body.blocks(region))
            .for_each(|block| self.block(body, block, nodes));
        self.nodes += "}\n";
    }

    fn block(&mut self, body: &Body, block: Block, nodes: &mut Nodes) {
        self.open_box("dotted");
        for (index, &argument) in body.arguments(block).iter().enumerate() {
            let label = format!("argument {index}: {}", self.short(body.type_of(argument)));
            nodes.arguments[argument] = self.node(&[label], ", shape=ellipse");
        }
        body.ops(block).for_each(|op| self.op(body, op, nodes));
        self.nodes += "}\n";
    }
}
