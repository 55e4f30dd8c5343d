//! Puts steps in the order that keeps the processor busiest.
//!
//! A result takes several steps' time to come back from its register. So the longest chain goes
//! first and other work fills its gaps, in runs of one kind, since a run needs no dispatch.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In processor cycles, roughly.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// Steps of one kind can share a run.
    pub kind: usize,
    /// Until the next step can start.
    pub busy: u64,
    /// Until its result can be read.
    pub latency: u64,
}

pub(super) struct Step {
    pub cost: Cost,
    /// Earlier steps.
    pub reads: Vec<usize>,
}

const KINDS: usize = 11;
/// How much more urgent a step of another kind must be to end a run.
const LOYALTY: u64 = 100;
/// How early a step may start: the processor looks ahead.
const LOOKAHEAD: u64 = 10;

/// The places of all the steps, each after those that it reads.
pub(super) fn order(steps: &[Step]) -> Vec<usize> {
    let mut readers = vec![Vec::new(); steps.len()];
    // From a step's start to the end of the longest chain that waits for it.
    let mut urgency = vec![0; steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        urgency[index] += step.cost.latency;
        for &read in &step.reads {
            readers[read].push(index);
            urgency[read] = urgency[index].max(urgency[read]);
        }
    }
    let mut unmet: Vec<usize> = steps.iter().map(|step| step.reads.len()).collect();
    let mut ready_at = vec![0; steps.len()];
    let mut waiting: BinaryHeap<_> =
        (0..steps.len()).filter(|&i| unmet[i] == 0).map(|i| Reverse((0, i))).collect();
    let mut ready: [BinaryHeap<(u64, usize)>; KINDS] = Default::default();
    let (mut order, mut now, mut current) = (Vec::with_capacity(steps.len()), 0, 0);
    while order.len() < steps.len() {
        while let Some(&Reverse((_, index))) =
            waiting.peek().filter(|next| next.0.0 <= now + LOOKAHEAD)
        {
            ready[steps[index].cost.kind].push((urgency[index], index));
            waiting.pop();
        }
        let claim = |kind: &usize| {
            ready[*kind].peek().map(|top| top.0 + LOYALTY * u64::from(*kind == current))
        };
        let Some((_, index)) = (0..KINDS).max_by_key(claim).and_then(|kind| ready[kind].pop())
        else {
            now += 1;
            continue;
        };
        let Cost { kind, busy, latency } = steps[index].cost;
        for &reader in &readers[index] {
            ready_at[reader] = (now.max(ready_at[index]) + latency).max(ready_at[reader]);
            unmet[reader] -= 1;
            if unmet[reader] == 0 {
                waiting.push(Reverse((ready_at[reader], reader)));
            }
        }
        (now, current) = (now + busy, kind);
        order.push(index);
    }
    order
}
