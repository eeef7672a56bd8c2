//! Running code over the lanes of one vector, as the kernel does. With so few rows, most of the
//! cost is in finding things, so the commonest instructions are laid out in plain lists.

use fearless_simd::Simd;

use super::sums::FOUR;
use super::wholes::{self, Operation};
use super::{Code, Instruction, Register, Registers, WIDTH, rolling, run};
use crate::engine::dice::words_at;
use crate::engine::simd::lanes::{Int, MOST_LANES, Word};

const _: () = assert!(MOST_LANES <= WIDTH);

/// Code with registers of its own, so that its constants are set only once.
pub struct InLanes<'a, S: Simd> {
    simd: S,
    pub code: &'a Code,
    pub registers: Registers,
    sums: Vec<(Register, [Int<S>; 2 * FOUR + 1])>,
    rolls: Vec<Roll>,
    operations: Vec<Operation>,
    /// All from the first instruction that fits neither list. With narrow vectors they run over more
    /// rows than the lists fill, so a count of dice or of sides can be 0 there.
    rest: &'a [(Register, Instruction)],
}

/// A die whose sides are always the same, or else a whole word of luck.
struct Roll {
    site: u32,
    sides: Option<i32>,
    out: Register,
}

impl<'a, S: Simd> InLanes<'a, S> {
    pub fn new(simd: S, code: &'a Code) -> Self {
        let mut registers = Registers::new(code.registers);
        code.set_constants(&mut registers);
        let (mut rolls, mut operations, mut rest) =
            (Vec::new(), Vec::new(), &code.instructions[..]);
        while let &[(out, ref instruction), ref later @ ..] = rest {
            match *instruction {
                Instruction::Wholes(ref more) => operations.extend_from_slice(more),
                Instruction::Word { site } => rolls.push(Roll { site, sides: None, out }),
                Instruction::Die { site, sides }
                    if let Some(&(_, sides)) =
                        code.whole_constants.iter().find(|it| it.0 == sides) =>
                {
                    rolls.push(Roll { site, sides: Some(sides), out })
                }
                _ => break,
            }
            rest = later;
        }
        let sums = code.sums.iter().map(|(out, sum)| (*out, sum.map(|it| Int::splat(simd, it))));
        Self { simd, code, registers, sums: sums.collect(), rolls, operations, rest }
    }

    /// With the four scores of `a` and perhaps `b`, and the halves of each lane's key and moment.
    /// Other reads are already in their registers.
    #[inline(always)]
    pub fn run<const PARTIES: usize>(
        &mut self,
        scores: [[Int<S>; FOUR]; PARTIES],
        key: &[Word<S>; 2],
        moment: [Word<S>; 2],
    ) {
        let (simd, columns) = (self.simd, self.registers.wholes.as_mut_slice());
        for (out, [factors @ .., constant]) in &self.sums {
            let mut sum = *constant;
            for (score, factor) in scores.as_flattened().iter().zip(factors) {
                sum = sum + *score * *factor;
            }
            sum.widen().store(&mut columns[*out].0);
        }
        for &Roll { site, sides, out } in &self.rolls {
            // Most code rolls just one die, so the compiler must not spill work on the key for a next.
            let [words, _] = words_at(moment, *std::hint::black_box(key), site, 0);
            let value = match sides {
                Some(sides) => rolling::below(words, Word::splat(simd, sides)) + 1,
                None => words ^ i32::MIN,
            };
            value.store(&mut columns[out].0);
        }
        let all = columns.first_chunk_mut().expect("the fast registers");
        let (mut last, mut value) = (wholes::ZERO, Word::splat(simd, 0));
        for operation in &self.operations {
            // A value takes long to come back from memory.
            if operation.operands[0] != last {
                value = Word::load(simd, &all[usize::from(operation.operands[0])].0);
            }
            wholes::apply(simd, 1, operation, all, Some(&mut value));
            last = operation.out;
        }
        if !self.rest.is_empty() {
            for half in 0..2 {
                // A plain copy would go by way of the stack.
                (key[half] | 0).store(&mut self.registers.addresses.keys[half]);
                (moment[half] | 0).store(&mut self.registers.addresses.moments[half]);
            }
            run::run_on::<S, true>(simd, self.rest, 1, &mut self.registers);
        }
    }
}
