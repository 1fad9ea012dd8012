//! Where a part of a checked text was written, which for a rendered text is in another file.

use std::{collections::HashMap, ops::Range};

use super::{
    inputs::{Author, Batch},
    kustomize_origin::Resources,
    objects::Written,
    template_origin::Template,
};
use crate::{
    commands::report::{Lines, Location, Problem},
    engine::finding::Pointer,
};

#[derive(Default)]
pub enum Origin<'t> {
    #[default]
    Itself,
    /// By file name, which is also that of what each renders to.
    Templates(HashMap<String, Template<'t>>),
    Resources(Resources<'t>),
}

impl<'t> Origin<'t> {
    pub fn of(batch: &'t Batch) -> Self {
        match &batch.author {
            Author::Hand => Self::Itself,
            Author::Helm { templates } => {
                Self::Templates(templates.iter().map(|file| (file.name(), Template::new(file))).collect())
            }
            Author::Kustomize { patches, resources } => Self::Resources(Resources::new(patches, resources)),
        }
    }

    pub fn in_workload(&self, checked: &Lines<'t>, written: &Written, pointer: Option<&Pointer>) -> Location {
        if let Self::Resources(resources) = self
            && let Some(location) = resources.locate(written, pointer)
        {
            return location;
        }
        self.in_text(checked, written.find(pointer).mark())
    }

    pub fn in_text(&self, checked: &Lines<'t>, mark: Range<usize>) -> Location {
        let traced = match self {
            Self::Itself => return checked.locate(mark),
            Self::Templates(templates) => {
                templates.get(&checked.file).and_then(|template| template.locate(checked.text, mark.start))
            }
            Self::Resources(_) => None,
        };
        traced.unwrap_or_else(|| Location { line: None, ..checked.locate(mark) })
    }

    /// A line of a rendered text is no line of the file that it is named after.
    pub fn of_problem(&self, problem: &Problem) -> Problem {
        match self {
            Self::Itself => problem.clone(),
            _ => Problem {
                line: None,
                message: format!("as rendered: {}", problem.message),
                ..problem.clone()
            },
        }
    }
}
