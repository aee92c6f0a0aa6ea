//! Pearson's and Spearman's correlation.

/// Running moments of two series, updated in a way that large means do not spoil (Welford's).
#[derive(Debug, Default, Clone, Copy)]
pub struct Moments {
    count: f64,
    means: [f64; 2],
    squares: [f64; 2],
    product: f64,
}

impl Moments {
    /// Adds an observation.
    pub fn add(&mut self, point: [f64; 2]) {
        self.count += 1.0;
        let before = [0, 1].map(|i| point[i] - self.means[i]);
        for i in 0..2 {
            self.means[i] += before[i] / self.count;
            self.squares[i] += before[i] * (point[i] - self.means[i]);
        }
        self.product += before[0] * (point[1] - self.means[1]);
    }

    /// Pearson's r; none if a series is constant, too short or infinite.
    pub fn pearson(&self) -> Option<f64> {
        let spread = self.squares[0].sqrt() * self.squares[1].sqrt();
        (spread > 0.0 && spread.is_finite()).then(|| (self.product / spread).clamp(-1.0, 1.0))
    }
}

/// Pearson's r of the ranks, where tied values share their mean rank.
pub fn spearman(mut points: Vec<[f64; 2]>) -> Option<f64> {
    for i in 0..2 {
        points.sort_unstable_by(|p, q| p[i].total_cmp(&q[i]));
        let mut below = 0.0;
        for tied in points.chunk_by_mut(|p, q| p[i] == q[i]) {
            let count = tied.len() as f64;
            tied.iter_mut()
                .for_each(|point| point[i] = below + (count + 1.0) / 2.0);
            below += count;
        }
    }
    let mut moments = Moments::default();
    points.into_iter().for_each(|point| moments.add(point));
    moments.pearson()
}
