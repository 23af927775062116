//! The prelude leaves common words to its users.

use laminir::prelude::*;
use words::*;

mod words {
    pub struct Counter(pub i64);
    pub struct Edge(pub Counter);
    pub struct Table(pub Edge);
    pub struct Term(pub Table);
}

/// Two globs with one name would make that name ambiguous, and this would not compile.
#[test]
fn a_users_glob_does_not_clash_with_it() {
    let Term(Table(Edge(Counter(count)))) = Term(Table(Edge(Counter(3))));
    assert_eq!(Attribute::index(count).to_string(), "3 : index");
}
