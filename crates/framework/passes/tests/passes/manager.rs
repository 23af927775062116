//! The pass manager, driven with small passes that report what they see.

use laminir::*;
use laminir_passes::*;

use crate::Test;

fn remark(cx: &mut PassContext, text: impl std::fmt::Display) {
    let root = cx.location(cx.root());
    let name = cx.symbol_name(cx.root()).unwrap_or("top");
    cx.emit(Diagnostic::new(
        Severity::Remark,
        root,
        format_args!("{name}:{text}"),
    ));
}

/// Passes that differ only in scope, and say where they ran.
#[derive(Default)]
struct Say<const KIND: usize> {
    words: Vec<String>,
    count: Option<u32>,
}

impl<const KIND: usize> Pass for Say<KIND> {
    const NAME: &str = ["whole", "each", "function"][KIND];
    const SUMMARY: &str = "";
    const SCOPE: Scope = [Scope::Whole, Scope::EachBody, Scope::Op("t.fn")][KIND];

    fn options(&mut self, options: &mut PassOptions) {
        options.add("words", "", &mut self.words);
        options.add("count", "", &mut self.count);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        remark(
            cx,
            self.words
                .join("|")
                .repeat(self.count.unwrap_or(1) as usize),
        );
        Ok(())
    }
}

/// Erases the terminator of each function.
#[derive(Default)]
struct Break;

impl Pass for Break {
    const NAME: &str = "break";
    const SUMMARY: &str = "";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.each_body(|cx| {
            let last = cx
                .walk(cx.root())
                .find(|&op| cx.kind(op).has(Trait::Terminator));
            cx.rewrite(|rw| rw.erase(last?));
            Ok(())
        })
    }
}

/// Counts how often it has been asked for.
struct Asked(std::cell::Cell<u32>);

impl laminir_analysis::Analysis for Asked {
    fn compute(_: &Body) -> Self {
        Self(0.into())
    }
}

#[derive(Default)]
struct Ask {
    edit: bool,
    preserve: bool,
}

impl Pass for Ask {
    const NAME: &str = "ask";
    const SUMMARY: &str = "";

    fn options(&mut self, options: &mut PassOptions) {
        options.add("edit", "", &mut self.edit);
        options.add("preserve", "", &mut self.preserve);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let asked = cx.analysis::<Asked>();
        asked.0.update(|count| count + 1);
        remark(cx, asked.0.get());
        if self.preserve {
            cx.preserve::<Asked>();
        }
        if self.edit {
            cx.body_mut();
        }
        Ok(())
    }
}

fn context() -> Context {
    let says = [
        PassInfo::of::<Say<0>>(),
        PassInfo::of::<Say<1>>(),
        PassInfo::of::<Say<2>>(),
    ];
    let passes = says
        .into_iter()
        .chain([PassInfo::of::<Break>(), PassInfo::of::<Ask>()]);
    passes
        .fold(
            Context::builder().dialect(Test).threads(4),
            ContextBuilder::provide,
        )
        .build()
}

fn module(context: &Context) -> Body {
    context
        .parse(
            "test",
            "t.fn @a { yield } module @m { t.fn @b { yield } } t.fn @c { yield }",
        )
        .unwrap()
}

fn messages(report: &PipelineReport) -> String {
    report
        .diagnostics
        .iter()
        .map(Diagnostic::message)
        .collect::<Vec<_>>()
        .join(" ")
}

fn run(pipeline: &str) -> String {
    let context = context();
    match Pipeline::parse(&context, pipeline) {
        Ok(pipeline) => messages(&pipeline.run(&mut module(&context))),
        Err(error) => error.to_string(),
    }
}

#[test]
fn nests_reach_direct_children_and_adjacent_ones_merge() {
    assert_eq!(run("builtin.module(whole, t.fn(whole))"), "top: a: c:");
    assert_eq!(
        run(" any ( any(whole) , builtin.module(t.fn(function)) ) "),
        "a: m: b: c:"
    );
    assert_eq!(run("any(any(function))"), "a: c:");
    assert_eq!(
        run("any(t.fn(whole{words=1}),t.fn(whole{words=2}))"),
        "a:1 a:2 c:1 c:2"
    );
    assert_eq!(
        run("any(t.fn(whole{words=1}),whole,t.fn(whole{words=2}))"),
        "a:1 c:1 top: a:2 c:2"
    );
}

#[test]
fn passes_on_each_body_finish_one_body_before_the_next() {
    assert_eq!(
        run("any(each{words=1},each{words=2})"),
        "top:1 top:2 a:1 a:2 m:1 m:2 b:1 b:2 c:1 c:2"
    );
}

#[test]
fn a_pass_that_is_added_nests_itself_where_it_must() {
    let context = context();
    let mut pipeline = Pipeline::default();
    pipeline.add(&context, "function", "words=x").unwrap();
    pipeline.add(&context, "whole", "").unwrap();
    let mut module = module(&context);
    assert_eq!(messages(&pipeline.run(&mut module)), "a:x c:x top:");
    let report = module.edit_nested(module.nested_ops()[0], |function| pipeline.run(function));
    assert_eq!(messages(&report.unwrap()), "a:x a:");
}

#[test]
fn option_values_may_be_quoted_and_listed() {
    assert_eq!(
        run(r#"any(whole{ words=a,"b, })",'é' count=2 })"#),
        "top:a|b, })|éa|b, })|é"
    );
    assert_eq!(run("any(whole{words={a, {b,c}}})"), "top:a|b,c");
    assert_eq!(
        run("any(whole{words=a count=3 words=b,c count=1})"),
        "top:a|b|c"
    );
}

#[test]
fn parentheses_protect_commas_and_spaces() {
    assert_eq!(
        run("any(whole{words=f(a, g(b,')')),h(c) count=1})"),
        "top:f(a, g(b,')'))|h(c)"
    );
    assert_eq!(run("any(whole{words=a(,b})"), "top:a(|b");
}

#[test]
fn a_bad_pipeline_says_what_is_wrong() {
    let deep = "any(".repeat(5000);
    for (pipeline, expected) in [
        ("whole", "as in 'builtin.module(whole)'"),
        ("any(hole)", "no pass 'hole'; did you mean 'whole'?"),
        (
            "any(whole{word=a})",
            "no option 'word'; did you mean 'words'?",
        ),
        (
            "any(whole{count=-1})",
            "'count' must be an unsigned integer",
        ),
        ("builtin.modul()", "did you mean 'builtin.module'?"),
        ("any(t.add())", "not isolated"),
        ("builtin.module(function)", "write 't.fn(function)'"),
        ("t.fn(whole)", "the pipeline runs on 't.fn'"),
        ("any(whole", "ends where it needs ',' or ')'"),
        ("any(whole,)", "needs the name of a pass"),
        ("any(whole{words='})", "not closed"),
        ("any(),any()", "needs the end"),
        (&deep, "limit of 1000"),
    ] {
        assert!(
            run(pipeline).contains(expected),
            "{pipeline}: {}",
            run(pipeline)
        );
    }
}

#[test]
fn invalid_ir_stops_the_pipeline_and_names_the_pass() {
    let context = context();
    let pipeline = Pipeline::parse(&context, "any(break,whole)").unwrap();
    let report = pipeline.run(&mut module(&context));
    let notes: Vec<_> = report
        .diagnostics
        .iter()
        .map(|error| error.notes()[0].message())
        .collect();
    assert!(report.failed());
    assert_eq!(notes, ["this was valid before the pass 'break'"; 3]);

    let mut options = PipelineOptions::default();
    options.skip_verification = true;
    assert_eq!(
        messages(&pipeline.run_with(&mut module(&context), &options)),
        "top:"
    );
}

#[test]
fn an_analysis_lasts_until_an_edit_that_does_not_preserve_it() {
    assert_eq!(
        run("any(ask,ask{edit preserve},ask{edit},ask)"),
        "top:1 top:2 top:3 top:1"
    );
    assert_eq!(
        run("any(ask,builtin.module(ask{edit}),ask)"),
        "top:1 m:1 top:1"
    );
}
