//! Three ways to predict a board's duration from its features. Each learns the logarithms of the
//! mean and of the standard deviation, and gives the same answers whenever it is trained.

use super::features::FEATURES;
use crate::{Context, Error, Result, Stream};
use candle_core::{Device, Tensor, Var};
use candle_nn::{AdamW, Linear, Module, Optimizer, ParamsAdamW};
use gbdt::{config::Config, decision_tree::Data, gradient_boost::GBDT};
use nalgebra::{SMatrix, SVector};
use std::ops::Range;

pub const TARGETS: usize = 2;

pub type Features = [f64; FEATURES];
pub type Targets = [f64; TARGETS];

/// Keeps the normal equations solvable where one feature is the sum of others.
const RIDGE: f64 = 1e-9;

const TREES: usize = 120;
const TREE_DEPTH: u32 = 5;
const SHRINKAGE: f32 = 0.15;
const SMALLEST_LEAF: usize = 20;

const HIDDEN_UNITS: usize = 64;
const EPOCHS: usize = 20;
const BATCH: usize = 256;
const FIRST_LEARNING_RATE: f64 = 0.01;

/// The mean and standard deviation of each column.
pub struct Scale<const N: usize> {
    pub means: [f64; N],
    pub deviations: [f64; N],
}

impl<const N: usize> Scale<N> {
    pub fn of(rows: &[[f64; N]]) -> Self {
        let average = |of: &dyn Fn(&[f64; N]) -> f64| rows.iter().map(of).sum::<f64>() / rows.len() as f64;
        let means: [f64; N] = std::array::from_fn(|column| average(&|row| row[column]));
        let deviations =
            std::array::from_fn(|column| average(&|row| (row[column] - means[column]).powi(2)).sqrt());
        Self { means, deviations }
    }

    /// Whether a column varies by more than rounding.
    pub fn varies(&self, column: usize) -> bool {
        self.deviations[column] > 1e-9
    }

    /// A row in standard deviations from the means, with 0 in any column that never varies.
    pub fn standard(&self, row: &[f64; N]) -> [f64; N] {
        std::array::from_fn(|at| {
            if self.varies(at) { (row[at] - self.means[at]) / self.deviations[at] } else { 0.0 }
        })
    }
}

type Gram = SMatrix<f64, FEATURES, FEATURES>;

/// Least squares on some of the features.
pub struct LinearModel {
    features: Scale<FEATURES>,
    intercepts: SVector<f64, TARGETS>,
    /// The inverse of the standardised features' Gram matrix.
    inverse: Gram,
    /// For each target, its change per standard deviation of each feature.
    slopes: SMatrix<f64, TARGETS, FEATURES>,
}

impl LinearModel {
    pub fn fit(features: &[Features], targets: &[Targets], used: Range<usize>) -> Self {
        let (mut scale, intercepts) = (Scale::of(features), SVector::from(Scale::of(targets).means));
        // A feature that seems never to vary takes no part.
        (0..FEATURES).filter(|at| !used.contains(at)).for_each(|at| scale.deviations[at] = 0.0);
        let mut gram = Gram::from_diagonal_element(RIDGE * features.len() as f64);
        let mut moments = SMatrix::<f64, TARGETS, FEATURES>::zeros();
        for (row, &targets) in features.iter().zip(targets) {
            let row = SVector::from(scale.standard(row));
            gram += row * row.transpose();
            moments += (SVector::from(targets) - intercepts) * row.transpose();
        }
        let inverse = gram.cholesky().expect("the ridge makes it positive definite").inverse();
        Self { features: scale, intercepts, inverse, slopes: moments * inverse }
    }

    pub fn predict(&self, features: &Features) -> Targets {
        (self.intercepts + self.slopes * SVector::from(self.features.standard(features))).into()
    }

    /// The change in a target per unit of a feature, with White's standard error, which allows long
    /// boards to scatter more than short ones. Both are NaN for a feature that never varies.
    pub fn slope(
        &self,
        feature: usize,
        target: usize,
        features: &[Features],
        targets: &[Targets],
    ) -> [f64; 2] {
        let influence = |(row, targets): (&Features, &Targets)| {
            self.inverse.column(feature).dot(&SVector::from(self.features.standard(row)))
                * (targets[target] - self.predict(row)[target])
        };
        let variance: f64 = features.iter().zip(targets).map(influence).map(|shift| shift * shift).sum();
        let unit = if self.features.varies(feature) { self.features.deviations[feature] } else { f64::NAN };
        [self.slopes[(target, feature)] / unit, variance.sqrt() / unit]
    }
}

/// Gradient-boosted trees for one target.
pub struct Boosting(GBDT);

impl Boosting {
    pub fn fit(features: &[Features], targets: &[Targets], target: usize) -> Self {
        // Every tree sees every board and feature: the crate samples from a generator with no seed.
        let mut config = Config::new();
        config.set_feature_size(FEATURES);
        config.set_iterations(TREES);
        config.set_max_depth(TREE_DEPTH);
        config.set_shrinkage(SHRINKAGE);
        config.set_min_leaf_size(SMALLEST_LEAF);
        let example = |(row, targets): (&Features, &Targets)| {
            Data::new_training_data(single(row).collect(), 1.0, targets[target] as f32, None)
        };
        let mut model = GBDT::new(&config);
        model.fit(&mut features.iter().zip(targets).map(example).collect());
        Self(model)
    }

    pub fn predict(&self, features: &[Features]) -> Vec<f64> {
        let boards = features.iter().map(|row| Data::new_test_data(single(row).collect(), None)).collect();
        self.0.predict(&boards).into_iter().map(f64::from).collect()
    }
}

fn single(row: &[f64]) -> impl Iterator<Item = f32> + use<'_> {
    row.iter().map(|&value| value as f32)
}

/// A neural network with two hidden layers of rectified units.
pub struct Network {
    features: Scale<FEATURES>,
    targets: Scale<TARGETS>,
    layers: Vec<Linear>,
}

impl Network {
    pub fn fit(features: &[Features], targets: &[Targets], context: &Context) -> Result<Self> {
        let mut network =
            Self { features: Scale::of(features), targets: Scale::of(targets), layers: Vec::new() };
        network.train(features, targets, context).map_err(Error::failure)?;
        Ok(network)
    }

    pub fn predict(&self, features: &[Features]) -> Result<Vec<Targets>> {
        let outputs =
            tensor(features, &self.features).and_then(|inputs| self.forward(inputs)?.to_vec2::<f32>());
        let Scale { means, deviations } = self.targets;
        let unscaled =
            |row: Vec<f32>| std::array::from_fn(|at| means[at] + deviations[at] * f64::from(row[at]));
        Ok(outputs.map_err(Error::failure)?.into_iter().map(unscaled).collect())
    }

    fn train(
        &mut self,
        features: &[Features],
        targets: &[Targets],
        context: &Context,
    ) -> candle_core::Result<()> {
        let mut stream = context.stream("snakes network", 0);
        let mut variables = Vec::new();
        for sizes in [FEATURES, HIDDEN_UNITS, HIDDEN_UNITS, TARGETS].windows(2) {
            let weights = Var::from_vec(
                first_weights(sizes[0], sizes[1], &mut stream),
                (sizes[1], sizes[0]),
                &Device::Cpu,
            )?;
            let biases = Var::from_vec(vec![0f32; sizes[1]], sizes[1], &Device::Cpu)?;
            self.layers.push(Linear::new(weights.as_tensor().clone(), Some(biases.as_tensor().clone())));
            variables.extend([weights, biases]);
        }
        let mut optimiser = AdamW::new(variables, ParamsAdamW::default())?;
        let (inputs, wanted) = (tensor(features, &self.features)?, tensor(targets, &self.targets)?);
        let mut order: Vec<u32> = (0..features.len() as u32).collect();
        for epoch in 0..EPOCHS {
            context.progress("training the network", epoch as u64, EPOCHS as u64);
            optimiser.set_learning_rate(FIRST_LEARNING_RATE * (1.0 - epoch as f64 / EPOCHS as f64).powi(2));
            stream.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                let batch = Tensor::new(batch, &Device::Cpu)?;
                let outputs = self.forward(inputs.index_select(&batch, 0)?)?;
                optimiser
                    .backward_step(&candle_nn::loss::mse(&outputs, &wanted.index_select(&batch, 0)?)?)?;
            }
        }
        context.progress("training the network", EPOCHS as u64, EPOCHS as u64);
        Ok(())
    }

    fn forward(&self, inputs: Tensor) -> candle_core::Result<Tensor> {
        let first = self.layers[0].forward(&inputs)?;
        self.layers[1..].iter().try_fold(first, |hidden, layer| layer.forward(&hidden.relu()?))
    }
}

/// Uniform within one over the root of the number of inputs.
fn first_weights(inputs: usize, outputs: usize, stream: &mut Stream) -> Vec<f32> {
    let bound = (inputs as f32).sqrt().recip();
    (0..inputs * outputs).map(|_| bound * (stream.next_u32() as f32 / 2f32.powi(31) - 1.0)).collect()
}

fn tensor<const N: usize>(rows: &[[f64; N]], scale: &Scale<N>) -> candle_core::Result<Tensor> {
    let values = rows.iter().flat_map(|row| scale.standard(row).map(|value| value as f32));
    Tensor::from_vec(values.collect(), (rows.len(), N), &Device::Cpu)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_squares_finds_a_plane_and_the_error_of_its_slope() {
        let mut stream = Context::default().stream("test", 0);
        let features: Vec<Features> =
            (0..4000).map(|_| std::array::from_fn(|_| stream.below(2).into())).collect();
        // The third feature is left out of the fit, so it is noise with a deviation of 1/2.
        let targets: Vec<Targets> =
            features.iter().map(|row| [1.0 + 2.0 * row[0] - row[1], row[0] + row[2]]).collect();
        let model = LinearModel::fit(&features, &targets, 0..2);
        assert!((model.predict(&features[0])[0] - targets[0][0]).abs() < 1e-6);
        assert!((model.slope(1, 0, &features, &targets)[0] + 1.0).abs() < 1e-6);
        let [slope, se] = model.slope(0, 1, &features, &targets);
        assert!((se * 4000f64.sqrt() - 1.0).abs() < 0.01 && (slope - 1.0).abs() < 4.0 * se, "{slope} {se}");
    }
}
