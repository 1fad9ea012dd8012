//! What is kept of a file once it has been read: little more than the names of its workloads, and where they stand.

use std::{collections::VecDeque, rc::Rc, sync::Arc};

use super::{
    objects::{self, Context, Object, Part, Written},
    typed::UNRENDERED,
};
use crate::{
    commands::report::{Lines, PassedOver, Problem},
    engine::{
        decision::Judge,
        election::contended_locks,
        facts::{AccessQuery, ConfigMap, FactSource, Facts, LockId},
        workload::{Kind, Selector, Workload, WorkloadId},
        yaml::{Broken, Node},
    },
};

pub struct Manifest<'t> {
    pub lines: Lines<'t>,
    pub workloads: Vec<Listed<'t>>,
    /// The ConfigMaps that are named as some program's election config. Of the others nothing is kept here.
    pub election_configs: Vec<(Arc<ConfigMap>, Rc<Node>)>,
    pub passed_over: PassedOver,
    pub problems: Vec<Problem>,
}

pub struct Listed<'t> {
    pub id: WorkloadId,
    pub offset: usize,
    pub completeness: Completeness,
    pub kept: Kept,
    /// Where it can be read again. All the workloads of a part share it.
    part: Rc<Part<'t>>,
    index: usize,
}

/// A kustomize patch looks like a workload with no selector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    Whole,
    NoSelector,
    NoSelectorOrArguments,
}

pub enum Kept {
    /// It is no controller and draws no finding, so the names of its containers are all that a report needs.
    Ordinary { containers: Box<[String]>, service_account: Box<str> },
    /// It is read again when its turn comes. Its locks are known already, unless they depend on other objects.
    InText { locks: Option<Box<[LockId]>> },
    /// It is not judged.
    Skipped,
}

impl Kept {
    fn of(workload: &Workload, judge: &Judge) -> Self {
        if judge.is_ordinary(workload) {
            let pod = workload.template.pod();
            let containers = pod.containers().map(|(_, container)| container.name.clone()).collect();
            return Self::Ordinary { containers, service_account: pod.service_account().into() };
        }
        let facts = Facts::none();
        let locks = locks_of(workload, judge, &facts);
        Self::InText { locks: facts.is_complete().then_some(locks) }
    }
}

/// Reads workloads again, in the order in which they are written. A part is parsed once, however many it has.
#[derive(Default)]
struct Rereader<'m> {
    parsed: Option<&'m Rc<Part<'m>>>,
    waiting: VecDeque<(usize, Box<Written>)>,
}

impl<'m> Rereader<'m> {
    fn read(&mut self, Listed { part, index, .. }: &'m Listed<'m>) -> Option<Box<Written>> {
        if self.parsed.replace(part).is_none_or(|parsed| !Rc::ptr_eq(parsed, part)) {
            self.waiting = part.workloads().enumerate().collect();
        }
        let (_, written) = std::iter::from_fn(|| self.waiting.pop_front()).find(|(at, _)| at == index)?;
        Some(written)
    }
}

/// A workload whose turn has come.
pub enum Visited<'m> {
    Ordinary { id: &'m WorkloadId, containers: &'m [String] },
    Written { written: Box<Written>, ordinal: usize },
}

impl<'t> Manifest<'t> {
    pub fn read(
        name: String,
        text: &'t str,
        judge: &Judge,
        mut add_context: impl FnMut(Context<'t>),
    ) -> Self {
        let mut manifest = Self {
            lines: Lines::new(name, text),
            workloads: Vec::new(),
            election_configs: Vec::new(),
            passed_over: PassedOver::default(),
            problems: Vec::new(),
        };
        objects::for_each_part(text, |part, objects| {
            let (part, first) = (Rc::new(part.clone()), manifest.workloads.len());
            for object in objects {
                match object {
                    Ok(Object::Workload(written)) => {
                        let Written { workload, node, .. } = &*written;
                        let (id, offset) = (workload.id(), node.span.start);
                        manifest.workloads.push(Listed {
                            id,
                            offset,
                            completeness: completeness(workload),
                            kept: Kept::of(workload, judge),
                            part: part.clone(),
                            index: manifest.workloads.len() - first,
                        });
                    }
                    Ok(Object::ConfigMap(map, node)) => {
                        if judge.catalogue.reader_of_config_map(&map.name).is_some() {
                            manifest.election_configs.extend(map.get().map(|map| (map.clone(), node)));
                        }
                        add_context(Context::ConfigMap(*map));
                    }
                    Ok(Object::Context(context)) => add_context(*context),
                    Ok(Object::PassedOver(kind)) => manifest.passed_over.add(kind),
                    Err(broken) => manifest.note(broken),
                }
            }
        });
        manifest.workloads.shrink_to_fit();
        manifest
    }

    /// A workload that may use Leases is not ordinary after all, which only the whole bundle can tell.
    pub fn keep_lease_users(&mut self, is_granted: impl Fn(AccessQuery) -> bool) {
        for listed in &mut self.workloads {
            if let Kept::Ordinary { service_account, .. } = &listed.kept
                && AccessQuery::for_any_lease(&listed.id.namespace, service_account).is_some_and(&is_granted)
            {
                listed.kept = Kept::InText { locks: None };
            }
        }
    }

    fn note(&mut self, Broken { offset, cause }: Broken) {
        if self.problems.last().is_none_or(|last| cause != UNRENDERED || last.message != UNRENDERED) {
            self.problems.push(self.lines.problem(offset, cause));
        }
    }

    /// The locks that each workload contends for, once `bundle` has the objects that they may depend on.
    pub fn locks(&self, judge: &Judge, bundle: &dyn FactSource) -> Vec<(&WorkloadId, Box<[LockId]>)> {
        let mut again = Rereader::default();
        let locks = self.workloads.iter().filter_map(|listed| match &listed.kept {
            Kept::Skipped | Kept::Ordinary { .. } => None,
            Kept::InText { locks: Some(locks) } => Some((&listed.id, locks.clone())),
            Kept::InText { locks: None } => {
                Some((&listed.id, locks_of(&again.read(listed)?.workload, judge, &Facts::new(bundle))))
            }
        });
        locks.collect()
    }

    /// In the order in which they are written.
    pub fn visit(&self) -> impl Iterator<Item = Visited<'_>> {
        let mut again = Rereader::default();
        self.workloads.iter().enumerate().filter_map(move |(ordinal, listed)| match &listed.kept {
            Kept::Skipped => None,
            Kept::Ordinary { containers, .. } => Some(Visited::Ordinary { id: &listed.id, containers }),
            Kept::InText { .. } => Some(Visited::Written { written: again.read(listed)?, ordinal }),
        })
    }

    /// Those that are not ordinary, each with its place among the file's workloads.
    pub fn written(&self) -> impl Iterator<Item = (usize, Box<Written>)> {
        self.visit().filter_map(|visited| match visited {
            Visited::Written { written, ordinal } => Some((ordinal, written)),
            Visited::Ordinary { .. } => None,
        })
    }
}

fn locks_of(workload: &Workload, judge: &Judge, facts: &Facts<'_>) -> Box<[LockId]> {
    contended_locks(workload, &judge.controllers(workload, facts)).collect()
}

fn completeness(workload: &Workload) -> Completeness {
    if workload.kind == Kind::Pod || workload.selector != Selector::default() {
        Completeness::Whole
    } else if workload.template.pod().containers().all(|(_, c)| c.command.is_empty() && c.args.is_empty()) {
        Completeness::NoSelectorOrArguments
    } else {
        Completeness::NoSelector
    }
}
