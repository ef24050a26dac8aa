//! A multilayer perceptron. Its sums have a fixed order, so every machine gets the same bits.

use race_api::math::exp;

/// The outputs of a dense layer that are summed together: as many as the registers hold.
const BLOCK: usize = 32;
/// Smaller weights and inputs count as 0. Their products could be subnormal, which is very slow.
const TINY: f32 = 1e-18;
/// These bound the work of a tick, since a stranger's policy has no other budget.
const MAX_NUMBERS: usize = 1 << 21;
const MAX_LAYERS: usize = 64;
const MAX_WIDTH: usize = 8192;

/// One step of a network. A vector that is not said to be otherwise has a number for each input.
#[derive(Clone, Debug, PartialEq)]
pub enum Layer {
    /// A matrix, with a row for each input and a column for each output.
    Dense(Vec<f32>),
    /// Adds a vector.
    Add(Vec<f32>),
    /// Multiplies by a vector.
    Multiply(Vec<f32>),
    /// Raises each value to a lower limit.
    AtLeast(Vec<f32>),
    /// Cuts each value to an upper limit.
    AtMost(Vec<f32>),
    /// Multiplies negative values by these slopes.
    LeakyRelu(Vec<f32>),
    /// Replaces a negative value x by α (exp x - 1), with these values of α.
    Elu(Vec<f32>),
    /// The hyperbolic tangent.
    Tanh,
    /// 1 / (1 + exp -x).
    Sigmoid,
    /// x / (1 + exp -x).
    Silu,
}

impl Layer {
    /// The layer that has this name in a file, with its numbers.
    pub fn named(name: &str, numbers: Vec<f32>) -> Result<Layer, String> {
        Ok(match (name, numbers.is_empty()) {
            ("dense", false) => Layer::Dense(numbers),
            ("add", false) => Layer::Add(numbers),
            ("multiply", false) => Layer::Multiply(numbers),
            ("at_least", false) => Layer::AtLeast(numbers),
            ("at_most", false) => Layer::AtMost(numbers),
            ("leaky_relu", false) => Layer::LeakyRelu(numbers),
            ("elu", false) => Layer::Elu(numbers),
            ("tanh", true) => Layer::Tanh,
            ("sigmoid", true) => Layer::Sigmoid,
            ("silu", true) => Layer::Silu,
            _ => return Err(format!("there is no layer {name:?} of {} numbers", numbers.len())),
        })
    }

    /// Its name in a file, and its numbers.
    pub fn parts(&self) -> (&'static str, &[f32]) {
        match self {
            Layer::Dense(numbers) => ("dense", numbers),
            Layer::Add(numbers) => ("add", numbers),
            Layer::Multiply(numbers) => ("multiply", numbers),
            Layer::AtLeast(numbers) => ("at_least", numbers),
            Layer::AtMost(numbers) => ("at_most", numbers),
            Layer::LeakyRelu(numbers) => ("leaky_relu", numbers),
            Layer::Elu(numbers) => ("elu", numbers),
            Layer::Tanh => ("tanh", &[]),
            Layer::Sigmoid => ("sigmoid", &[]),
            Layer::Silu => ("silu", &[]),
        }
    }
}

/// Layers that fit together.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    layers: Vec<Layer>,
    /// For each dense layer, its matrix as blocks of columns, each with a row for every input.
    blocks: Vec<Vec<[f32; BLOCK]>>,
    inputs: usize,
    outputs: usize,
}

/// Memory that [`Network::run`] reuses.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    values: Vec<f32>,
    sums: Vec<f32>,
}

impl Network {
    /// A network for so many inputs, or the reason why the layers make none.
    pub fn new(inputs: usize, layers: Vec<Layer>) -> Result<Network, String> {
        let count: usize = layers.iter().map(|layer| layer.parts().1.len()).sum();
        if count > MAX_NUMBERS || layers.len() > MAX_LAYERS {
            return Err(format!(
                "a network may have {MAX_LAYERS} layers and {MAX_NUMBERS} weights"
            ));
        }
        let (mut width, mut blocks) = (inputs, Vec::new());
        for (number, layer) in (1..).zip(&layers) {
            let (name, numbers) = layer.parts();
            let refuse = |cause: &str| Err(format!("layer {number} ({name}) {cause}"));
            let fits = match layer {
                Layer::Dense(_) => !numbers.is_empty() && numbers.len().is_multiple_of(width),
                Layer::Tanh | Layer::Sigmoid | Layer::Silu => true,
                _ => numbers.len() == width,
            };
            if !fits {
                return refuse(&format!("does not fit the {width} values that it is given"));
            }
            if !numbers.iter().all(|number| number.is_finite()) {
                return refuse("holds NaN or infinity");
            }
            if let Layer::Dense(matrix) = layer {
                width = matrix.len() / width;
                if width > MAX_WIDTH {
                    return refuse(&format!("has more than {MAX_WIDTH} outputs"));
                }
                blocks.push(in_blocks(matrix, width));
            }
        }
        Ok(Network { layers, blocks, inputs, outputs: width })
    }

    /// Its layers, in order.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The number of values that it takes.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The number of values that it gives.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Its outputs for these inputs.
    ///
    /// # Panics
    /// If there are too many or too few.
    pub fn run<'w>(&self, inputs: &[f32], workspace: &'w mut Workspace) -> &'w [f32] {
        assert_eq!(inputs.len(), self.inputs, "a network takes a fixed number of values");
        let Workspace { values, sums } = workspace;
        values.clear();
        values.extend_from_slice(inputs);
        let mut blocks = self.blocks.iter();
        for layer in &self.layers {
            match layer {
                Layer::Dense(matrix) => {
                    multiply(values, blocks.next().expect("each dense layer has its blocks"), sums);
                    sums.truncate(matrix.len() / values.len());
                    std::mem::swap(values, sums);
                }
                Layer::Add(terms) => combine(values, terms, |x, term| x + term),
                Layer::Multiply(factors) => combine(values, factors, |x, factor| x * factor),
                // Not `max` and `min`, which may give either zero when the two differ in sign.
                Layer::AtLeast(lows) => {
                    combine(values, lows, |x, low| if x < low { low } else { x })
                }
                Layer::AtMost(tops) => {
                    combine(values, tops, |x, top| if x > top { top } else { x })
                }
                Layer::LeakyRelu(slopes) => {
                    combine(values, slopes, |x, slope| if x < 0.0 { slope * x } else { x });
                }
                Layer::Elu(alphas) => combine(values, alphas, |x, alpha| match x < 0.0 {
                    true => alpha * (limited_exp(x.into()) - 1.0) as f32,
                    false => x,
                }),
                Layer::Tanh => apply(values, |x| 2.0 * sigmoid(2.0 * x) - 1.0),
                Layer::Sigmoid => apply(values, sigmoid),
                Layer::Silu => apply(values, |x| x * sigmoid(x)),
            }
        }
        values
    }
}

fn flushed(number: f32) -> f32 {
    if number.abs() < TINY { 0.0 } else { number }
}

fn in_blocks(matrix: &[f32], outputs: usize) -> Vec<[f32; BLOCK]> {
    let block = |first: usize| {
        matrix.chunks(outputs).map(move |row| {
            std::array::from_fn(|column| row.get(first + column).copied().map_or(0.0, flushed))
        })
    };
    (0..outputs).step_by(BLOCK).flat_map(block).collect()
}

/// Replaces `sums` with the product of a row vector and a matrix, padded to whole blocks.
fn multiply(values: &mut [f32], blocks: &[[f32; BLOCK]], sums: &mut Vec<f32>) {
    values.iter_mut().for_each(|value| *value = flushed(*value));
    sums.clear();
    for rows in blocks.chunks(values.len()) {
        let mut block = [0.0; BLOCK];
        for (value, row) in values.iter().zip(rows) {
            for column in 0..BLOCK {
                block[column] += value * row[column];
            }
        }
        sums.extend(block);
    }
}

fn combine(values: &mut [f32], numbers: &[f32], operation: impl Fn(f32, f32) -> f32) {
    values.iter_mut().zip(numbers).for_each(|(value, &number)| *value = operation(*value, number));
}

fn apply(values: &mut [f32], function: impl Fn(f64) -> f64) {
    values.iter_mut().for_each(|value| *value = function(f64::from(*value)) as f32);
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + limited_exp(-x))
}

/// Beyond these limits no result would change in single precision.
fn limited_exp(x: f64) -> f64 {
    exp(x.clamp(-80.0, 80.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_layer_of_several_blocks_multiplies_by_its_matrix() {
        let outputs = 2 * BLOCK + 3;
        let matrix = (0..2 * outputs).map(|weight| weight as f32).collect();
        let network = Network::new(2, vec![Layer::Dense(matrix)]).unwrap();
        let expected: Vec<_> =
            (0..outputs).map(|at| (3 * at + 2 * (outputs + at)) as f32).collect();
        assert_eq!(network.run(&[3.0, 2.0], &mut Workspace::default()), expected);
    }

    #[test]
    fn layers_that_do_not_fit_are_refused_by_number() {
        let refusal = |layers| Network::new(2, layers).unwrap_err();
        let narrowed = vec![Layer::Dense(vec![1.0; 2]), Layer::Add(vec![0.0; 2])];
        assert!(refusal(narrowed).starts_with("layer 2 (add) does not fit the 1 values"));
        assert!(refusal(vec![Layer::Dense(vec![1.0; 3])]).starts_with("layer 1 (dense)"));
        assert!(refusal(vec![Layer::Add(vec![0.0, f32::NAN])]).ends_with("NaN or infinity"));
    }
}
