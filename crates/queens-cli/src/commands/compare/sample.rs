/// At least one figure, in order.
pub struct Sample(Vec<f64>);

impl Sample {
    pub fn new(figures: impl Iterator<Item = f64>) -> Self {
        let mut figures: Vec<_> = figures.collect();
        figures.sort_by(f64::total_cmp);
        Self(figures)
    }

    pub fn median(&self) -> f64 {
        self.0[(self.0.len() - 1) / 2].midpoint(self.0[self.0.len() / 2])
    }

    /// Half the distance from the least to the most, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.0[self.0.len() - 1] - self.0[0]) / 2.0 / self.median()
    }

    /// The standard deviation, unless there is only one figure.
    pub fn deviation(&self) -> Option<f64> {
        let count = self.0.len() as f64;
        let mean = self.0.iter().sum::<f64>() / count;
        (count > 1.0).then(|| {
            (self.0.iter().map(|figure| (figure - mean).powi(2)).sum::<f64>() / (count - 1.0))
                .sqrt()
        })
    }
}
