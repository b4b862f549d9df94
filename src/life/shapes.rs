//! The cells under drawing tools.

use super::{LIVE, Pattern, Point, Rect, Run, RunWriter};

/// The cells from one to another with no gaps, both included. The way back is the same cells.
pub fn line(a: Point, b: Point) -> impl Iterator<Item = Point> {
    let (from, to) = if (a.x, a.y) <= (b.x, b.y) { (a, b) } else { (b, a) };
    let steps = from.distance(to);
    let along = move |span: i64, step: i64| (2 * span * step + steps).div_euclid(2 * steps.max(1));
    (0..=steps).map(move |step| from.offset(along(to.x - from.x, step), along(to.y - from.y, step)))
}

/// A round nib of this diameter, pressed on each of the points.
pub fn stroke(points: impl Iterator<Item = Point>, diameter: i64) -> Pattern {
    let nib: Vec<Run> = filled_ellipse(Rect::centred(diameter, diameter)).collect();
    points.flat_map(|at| nib.iter().map(move |run| run.translated(at.x, at.y))).collect()
}

pub fn rectangle(area: Rect, filled: bool) -> Pattern {
    let row = |y: i64| Run { start: Point::new(area.left, y), length: area.width(), state: LIVE };
    outlined((area.top..area.bottom).map(row).collect(), filled)
}

pub fn ellipse(area: Rect, filled: bool) -> Pattern {
    outlined(filled_ellipse(area).collect(), filled)
}

/// A run for each row, never empty, so that the shape touches all four sides.
fn filled_ellipse(area: Rect) -> impl Iterator<Item = Run> {
    let width = area.width();
    let height = area.height();
    (0..height).map(move |row| {
        let twice_from_middle = (2 * row + 1 - height).abs();
        let sine = twice_from_middle as f64 / (height as f64 - 0.5);
        let inset = (width as f64 / 2.0 * (1.0 - (1.0 - sine * sine).sqrt()) + 0.65) as i64;
        let inset = if twice_from_middle <= 1 { 0 } else { inset.min((width - 1) / 2) };
        Run { start: Point::new(area.left + inset, area.top + row), length: width - 2 * inset, state: LIVE }
    })
}

/// A convex shape given by its rows: whole, or only the cells with a side in the open.
fn outlined(rows: Vec<Run>, filled: bool) -> Pattern {
    let mut writer = RunWriter::default();
    for (index, &row) in rows.iter().enumerate() {
        let is_top_or_bottom = index == 0 || index + 1 == rows.len();
        // The cells to draw at each end of the row.
        let rim = if filled || is_top_or_bottom {
            row.length
        } else {
            let narrower_neighbour = rows[index - 1].length.min(rows[index + 1].length);
            ((row.length - narrower_neighbour) / 2).max(1)
        };
        let left_rim = Run { length: rim, ..row };
        writer.push(left_rim);
        writer.push(left_rim.translated(row.length - rim, 0));
    }
    writer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(cells: &Pattern, area: Rect) -> Vec<String> {
        let points = cells.points();
        let row = |y| {
            (area.left..area.right)
                .map(|x| if points.contains(&Point::new(x, y)) { '#' } else { '.' })
                .collect()
        };
        (area.top..area.bottom).map(row).collect()
    }

    #[test]
    fn lines_have_both_ends_and_no_gaps() {
        for end in [(0, 0), (20, 0), (-3, 17), (9, -9), (-40, -13)].map(|(x, y)| Point::new(x, y)) {
            let points: Vec<Point> = line(Point::default(), end).collect();
            assert!(points.contains(&Point::default()) && points.contains(&end));
            assert!(points.windows(2).all(|pair| pair[0].distance(pair[1]) == 1));
            assert_eq!(points, line(end, Point::default()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn shapes_look_as_they_should() {
        let area = Rect::new(-2, 1, 7, 5);
        assert_eq!(
            picture(&rectangle(area, false), area),
            ["#######", "#.....#", "#.....#", "#.....#", "#######"]
        );
        assert_eq!(
            picture(&ellipse(area, false), area),
            ["..###..", ".#...#.", "#.....#", ".#...#.", "..###.."]
        );
        assert_eq!(
            picture(&ellipse(area, true), area),
            ["..###..", ".#####.", "#######", ".#####.", "..###.."]
        );
    }

    #[test]
    fn an_ellipse_touches_every_side_of_its_box() {
        for area in (1..12).flat_map(|width| (1..12).map(move |height| Rect::new(0, 0, width, height))) {
            assert_eq!(ellipse(area, false).stats().bounds, Some(area));
        }
    }
}
