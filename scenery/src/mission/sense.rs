//! Mistakes that leave a scenario flyable, but not as its writer meant.

use hardpoint_files::Result;

use super::{Mission, Objective, Place};

impl Mission {
    /// Refuses things that are heaped on one spot, and objectives that can never be met.
    pub fn check_sense(&self) -> Result<()> {
        if let Some(heap) = self.places.iter().find(|place| is_heap(place.get_ref())) {
            let cause = "these would all be on one spot; give them a `spacing` or a `scatter`";
            return Err(self.error_at(heap.span().start, cause));
        }
        let last_task = self.objectives.iter().rposition(|it| it.get_ref().is_task());
        for (index, objective) in self.objectives.iter().enumerate() {
            let Objective { optional, land, survive, .. } = *objective.get_ref();
            let cause = if last_task.is_none() && !optional {
                "protecting alone never wins a mission; add an objective that ends it, such as `survive`"
            } else if survive.zip(self.time_limit).is_some_and(|(time, limit)| time.0 >= limit.0) {
                "the mission is lost at its `time_limit`, before this is met; raise that or take it out"
            } else if land && last_task.is_some_and(|last| last < index) {
                "the mission is won and over before this landing; take out `optional`"
            } else {
                continue;
            };
            return Err(self.error_at(objective.span().start, cause));
        }
        Ok(())
    }
}

fn is_heap(place: &Place) -> bool {
    let partings = [place.spacing.0, place.scatter.0, place.scatter_height.0, place.interval.0];
    place.count() > 1 && partings == [0.0; 4]
}
