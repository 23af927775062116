//! From a compiled format to its table.

use laminir_core::__private::{Clause, Element, TypeRule, TypeSource, Values};
use laminir_format::{self as format, Outline, Role};

use crate::leak;

pub(crate) fn elements(compiled: Vec<format::Element>) -> Result<&'static [Element], String> {
    let elements = compiled.into_iter().map(element);
    Ok(elements.collect::<Result<Vec<_>, _>>()?.leak())
}

fn element(compiled: format::Element) -> Result<Element, String> {
    use format::Element as Compiled;
    Ok(match compiled {
        Compiled::Token(read, written) => Element::Token(read.leak(), written.leak()),
        Compiled::Space => Element::Space,
        Compiled::Newline => Element::Newline,
        Compiled::Operands(which) => Element::Operands(values(which)),
        Compiled::Types(which) => Element::Types(values(which)),
        Compiled::FunctionType(from, to) => Element::FunctionType(values(from), values(to)),
        Compiled::Property(index) => Element::Property(index),
        Compiled::Flag(index) => Element::Flag(index),
        Compiled::Regions(index) => Element::Regions(index),
        Compiled::UnlabelledRegion(index) => Element::UnlabelledRegion(index),
        Compiled::AllRegions => Element::AllRegions,
        Compiled::Successors(index) => Element::Successors(index),
        Compiled::AllSuccessors => Element::AllSuccessors,
        Compiled::Properties => Element::Properties,
        Compiled::Attributes { keyword } => Element::Attributes { keyword },
        Compiled::Optional {
            anchor,
            then,
            otherwise,
        } => Element::Optional {
            anchor: leak(element(*anchor)?),
            then: elements(then)?,
            otherwise: elements(otherwise)?,
        },
        Compiled::Clauses(clauses) => {
            let clauses = clauses.into_iter().map(clause);
            Element::Clauses(clauses.collect::<Result<Vec<_>, _>>()?.leak())
        }
        Compiled::Custom(directive) => {
            let path = directive.path;
            return Err(format!(
                "`custom<{path}>` needs an op that is declared in Rust"
            ));
        }
    })
}

fn clause(compiled: format::Clause) -> Result<Clause, String> {
    Ok(Clause {
        keyword: compiled.keyword.leak(),
        anchors: elements(compiled.anchors)?,
        elements: elements(compiled.elements)?,
    })
}

fn values(compiled: format::Values) -> Values {
    match compiled {
        format::Values::Field(index) => Values::Field(index),
        format::Values::AllOperands => Values::AllOperands,
        format::Values::AllResults => Values::AllResults,
    }
}

pub(crate) fn type_rules(rules: &[format::TypeRule], op: &Outline) -> &'static [TypeRule] {
    let table = |rule: &format::TypeRule| TypeRule {
        target: op.fields[rule.target].index,
        source: match rule.source.map(|source| &op.fields[source]) {
            Some(source) if source.role == Role::Property => TypeSource::Property(source.index),
            Some(source) => TypeSource::Field(source.index),
            None => TypeSource::Exact,
        },
        transform: None,
    };
    rules.iter().map(table).collect::<Vec<_>>().leak()
}
