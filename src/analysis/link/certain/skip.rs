//! Skipping the code between where runs part and where they meet again.

use bootlayer_modules::classfile::Instruction;
use bootlayer_modules::classfile::opcode::*;
use hashbrown::HashMap;

use super::handlers::{Catch, Risk};
use super::step::Body;
use super::{Followed, Leave, Run, Value};
use crate::analysis::link::Reach;
use crate::analysis::link::catching::{self, Ending, position};
use crate::analysis::link::frame::{can_throw, effect, is_store};
use crate::analysis::link::jdk::{changes_loading, is_exit};
use crate::analysis::link::reach::RankedError;
use crate::analysis::link::scan::{ErrorSite, lambda_body};

/// The ways through a method. The position after the last instruction stands for leaving it.
struct Ways<'w, 'a, 'j> {
    body: &'w Body<'a, 'j>,
    catches: &'w [Catch],
    /// Whether to throw is a way for a run to end, as it is where `main` refuses its arguments.
    throwing_leaves: bool,
}

impl Ways<'_, '_, '_> {
    /// The positions that can follow one, each with whether it is a handler.
    fn after(&self, at: usize) -> impl Iterator<Item = (usize, bool)> {
        let (instructions, instruction) = (&self.body.instructions, self.body.instructions.get(at));
        let leaves = instruction.is_some_and(|one| {
            matches!(one.opcode, IRETURN..=RETURN) || one.opcode == ATHROW && self.throwing_leaves
        });
        let normal = instruction.into_iter().flat_map(move |_| catching::successors(instructions, at));
        let applies = move |catch: &&Catch| {
            catch.ending == Ending::GoesOn
                && instruction.is_some_and(|one| can_throw(one.opcode) && catch.handler.covers(one.offset))
        };
        let handlers = self
            .catches
            .iter()
            .filter(applies)
            .filter_map(|catch| position(instructions, catch.handler.handler.into()));
        normal
            .chain(leaves.then_some(instructions.len()))
            .map(|next| (next, false))
            .chain(handlers.map(|next| (next, true)))
    }

    /// Some way out from a position, without that position.
    fn way_out(&self, from: usize) -> Option<Vec<usize>> {
        let (end, mut before, mut pending) = (self.body.instructions.len(), HashMap::new(), vec![from]);
        while !before.contains_key(&end) {
            let at = pending.pop()?;
            for (next, _) in self.after(at).filter(|&(next, _)| next != from) {
                before.entry(next).or_insert_with(|| {
                    pending.push(next);
                    at
                });
            }
        }
        let mut way: Vec<usize> =
            std::iter::successors(Some(end), |at| before.get(at).copied().filter(|&at| at != from)).collect();
        way.reverse();
        Some(way)
    }

    /// The first position that every way out passes: the first on one way that no detour gets around.
    fn meeting(&self, from: usize) -> Option<usize> {
        let way = self.way_out(from)?;
        let rank: HashMap<usize, usize> = way.iter().enumerate().map(|(rank, &at)| (at, rank)).collect();
        let (mut seen, mut farthest, mut pending) =
            (vec![false; self.body.instructions.len() + 1], 0, vec![from]);
        for (passed, &candidate) in way.iter().enumerate() {
            while let Some(at) = pending.pop() {
                for (next, _) in self.after(at) {
                    match rank.get(&next) {
                        Some(&rank) => farthest = farthest.max(rank),
                        None if !std::mem::replace(&mut seen[next], true) => pending.push(next),
                        None => {}
                    }
                }
            }
            if farthest <= passed {
                return Some(candidate);
            }
            pending.push(candidate);
        }
        None
    }

    /// The stack's height at each position that lies from `from` up to `until`, passing none that `blocks`.
    fn between(
        &self,
        from: usize,
        until: Option<usize>,
        mut blocks: impl FnMut(usize) -> bool,
    ) -> HashMap<usize, usize> {
        let height = self.body.frame.stack.len();
        let (mut heights, mut pending) = (HashMap::from([(from, height)]), vec![(from, height)]);
        while let Some((at, height)) = pending.pop() {
            let Some(instruction) =
                self.body.instructions.get(at).filter(|_| Some(at) != until && !blocks(at))
            else {
                continue;
            };
            let (popped, pushed) = effect(instruction, self.body.resolver.file.pool());
            for (next, is_handler) in self.after(at) {
                let height = if is_handler { 1 } else { height.saturating_sub(popped) + pushed };
                heights.entry(next).or_insert_with(|| {
                    pending.push((next, height));
                    height
                });
            }
        }
        heights
    }
}

impl Run<'_, '_, '_> {
    /// Gives the position at which all runs go on, or none if they only meet in the caller.
    pub(super) fn skip(&mut self, body: &mut Body<'_, '_>, from: usize) -> Followed<Option<usize>> {
        let depth = self.activations.len() - 1;
        let ways = Ways { body, catches: &self.activations[depth].catches, throwing_leaves: depth == 0 };
        let meeting = ways.meeting(from);
        let mut heights = ways.between(from, meeting, |_| false);
        let height = meeting.and_then(|meeting| heights.remove(&meeting));
        let failing =
            meeting.map(|meeting| self.failing_on_all_ways(&ways, from, meeting)).unwrap_or_default();
        let skipped =
            || heights.iter().filter_map(|(&at, &height)| Some((body.instructions.get(at)?, height)));
        self.steps += heights.len();
        let calls = skipped().any(|(one, _)| matches!(one.opcode, GETSTATIC | PUTSTATIC | PUTFIELD..=NEW));
        if skipped().any(|(one, _)| matches!(one.opcode, JSR | JSR_W))
            || calls && self.is_armed
            || self.halts_among(body, &|at| heights.contains_key(&at))
        {
            return Err(Leave::Stop);
        }
        if calls {
            self.lose_track();
        }
        if skipped().any(|(one, _)| can_throw(one.opcode)) {
            self.risk(Risk::Anything, depth)?;
        }
        self.found.extend(failing);
        let (meeting, height) = meeting.zip(height).ok_or(Leave::Stop)?;
        let (pool, catches) = (body.resolver.file.pool(), &self.activations[depth].catches);
        let is_caught = skipped()
            .any(|(one, _)| catches.iter().any(|catch| u32::from(catch.handler.handler) == one.offset));
        let kept = skipped()
            .map(|(one, height)| height.saturating_sub(effect(one, pool).0))
            .min()
            .filter(|_| !is_caught);
        let stored: Vec<_> = skipped()
            .filter(|(one, _)| is_store(one.opcode) || one.opcode == IINC)
            .filter_map(|(one, _)| one.local())
            .collect();
        stored.into_iter().for_each(|local| body.frame.set_local(local.into(), Value::Unknown));
        let is_handler = body
            .instructions
            .get(meeting)
            .is_some_and(|one| catches.iter().any(|catch| u32::from(catch.handler.handler) == one.offset));
        body.frame.stack.truncate(kept.filter(|_| !is_handler).unwrap_or(0));
        body.frame.stack.resize(height, Value::Unknown);
        Ok(Some(meeting).filter(|&meeting| meeting < body.instructions.len()))
    }

    /// Faults with one cause that between them bar every way, as when both branches use an absent class.
    fn failing_on_all_ways(&self, ways: &Ways<'_, '_, '_>, from: usize, meeting: usize) -> Vec<RankedError> {
        let (body, depth) = (ways.body, self.activations.len() - 1);
        let is_unguarded = self
            .activations
            .iter()
            .all(|activation| activation.catches.iter().all(|catch| catch.ending == Ending::Rethrows));
        if !is_unguarded || body.scanned.sites.is_empty() || !body.instructions[from].jumps() {
            return Vec::new();
        }
        let mut met = Vec::new();
        let reached = ways.between(from, Some(meeting), |at| {
            let instruction = &body.instructions[at];
            let site = body
                .sites_at(instruction.offset)
                .find(|site| !site.is_doubtful && !self.depends_on_order(site));
            let site = site.filter(|_| !matches!(instruction.opcode, CHECKCAST | INSTANCEOF));
            site.inspect(|&site| met.push(site)).is_some()
        });
        let cause = |site: &&ErrorSite| (site.fault.class.clone(), site.fault.throwable.exception);
        if reached.contains_key(&meeting) || met.iter().any(|site| cause(site) != cause(&met[0])) {
            return Vec::new();
        }
        let chain: Vec<_> = self.activations[..=depth].iter().map(|activation| activation.node).collect();
        met.into_iter().map(|site| RankedError::new(site.clone(), Reach::Certain, chain.clone())).collect()
    }

    /// Whether any of the instructions at these positions can end the process, or change what links.
    pub(super) fn halts_among(&mut self, body: &Body<'_, '_>, includes: &dyn Fn(usize) -> bool) -> bool {
        let pool = body.resolver.file.pool();
        let halts = |(at, instruction): (usize, &Instruction<'_>)| {
            let call = instruction.constant().filter(|_| includes(at)).and_then(|index| {
                pool.member(index).or_else(|| {
                    Some(
                        lambda_body(&body.resolver, index)
                            .filter(|_| instruction.opcode == INVOKEDYNAMIC)?
                            .member,
                    )
                })
            });
            call.is_some_and(|call| {
                is_exit(&call.owner, &call.name)
                    || changes_loading(&call.owner, &call.name)
                    || self.is_launcher(&call)
            })
        };
        let edges = body
            .scanned
            .edges(body.method)
            .filter(|edge| position(&body.instructions, edge.offset.into()).is_some_and(includes));
        // What has been initialised is not initialised again.
        let nodes = edges.map(|edge| edge.to).filter(|node| !self.entered.contains(node)).collect();
        body.instructions.iter().enumerate().any(halts) || self.may_halt(nodes)
    }
}
