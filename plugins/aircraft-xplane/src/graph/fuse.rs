//! Drops the nodes that no output needs, and joins pairs of the rest into one step each.
//!
//! A joined step does the same arithmetic, with no trip through a register in the middle.

use super::simplify::{Id, Node, Op};

/// The nodes that are still needed, in order.
pub(super) fn fuse(nodes: &mut [Node], outputs: &[Id]) -> Vec<Id> {
    let mut readers = vec![0usize; nodes.len()];
    outputs.iter().for_each(|&id| readers[id] += 1);
    for (id, node) in nodes.iter().enumerate().rev() {
        if readers[id] > 0 {
            node.arguments.iter().for_each(|&argument| readers[argument] += 1);
        }
    }
    for id in 0..nodes.len() {
        let (1.., &[a, b, c]) = (readers[id], &nodes[id].arguments[..]) else { continue };
        let choices: &[(Op, Id, [Id; 2])] = match nodes[id].op {
            Op::MulAdd => &[(Op::Horner, a, [b, c]), (Op::Horner, b, [a, c]), (Op::Dot, c, [a, b])],
            Op::Clamp => &[(Op::ClampedMulAdd, a, [b, c])],
            _ => continue,
        };
        let is_private = |inner: Id| matches!(nodes[inner].op, Op::MulAdd) && readers[inner] == 1;
        let latest = choices
            .iter()
            .filter(|choice| is_private(choice.1))
            .max_by_key(|choice| nodes[choice.1].depth);
        if let Some((op, inner, rest)) = latest.cloned() {
            nodes[id].arguments = [&nodes[inner].arguments[..], &rest].concat();
            (nodes[id].op, readers[inner]) = (op, 0);
        }
    }
    (0..nodes.len()).filter(|&id| readers[id] > 0).collect()
}
