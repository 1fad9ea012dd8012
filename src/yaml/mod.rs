//! YAML and JSON as a tree that knows where each node stands in the text, so that it can be marked and edited.

mod node;
mod parse;
mod splice;

pub use node::{Node, Place};
pub use parse::documents;
pub use splice::{Editor, Inexact, Item, Splice, apply};
