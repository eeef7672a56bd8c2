//! The last resort of a search that ends with a miss. A goal may lie between two steps of a coarse
//! parameter, where only another can reach it, from this step or from the next.

use std::iter::successors;

use super::parameter::{Parameter, Point, moved};

/// The last of so many is about 300 steps.
const DISTANCES: usize = 20;

/// Up to about `most` points, each with one parameter slid: from `centre`, and then from its neighbours,
/// where one of its changes is a step smaller or larger.
pub fn slides(parameters: &[Parameter], centre: &Point, most: usize) -> Vec<Point> {
    let changed = (0..centre.len()).filter(|&index| centre[index] != 0);
    let neighbours = changed.flat_map(|index| {
        let beside = move |step| parameters[index].held(centre[index] + step);
        [-1, 1].map(|step| (moved(centre, index, beside(step)), Some(index)))
    });
    let mut points = Vec::new();
    for (start, kept) in [(centre.clone(), None)].into_iter().chain(neighbours) {
        // Each distance is about a quarter more than the last, and the short ones come first.
        for distance in successors(Some(1), |&it: &i32| Some(it + 1 + it / 4)).take(DISTANCES) {
            for (index, parameter) in parameters.iter().enumerate() {
                let ends = [-distance, distance].map(|by| parameter.held(start[index] + by));
                for point in ends.map(|end| moved(&start, index, end)) {
                    if kept != Some(index) && point != *centre && !points.contains(&point) {
                        points.push(point);
                    }
                }
                if points.len() >= most {
                    return points;
                }
            }
        }
    }
    points
}
