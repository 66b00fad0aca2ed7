"""Every number that Stage III of the default method judges by, each with its reason.

A change to one under "Pixels" or "Matches" alters cached rows, and needs a new `cache.VERSION`.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Thresholds:
    # --- Pixels, on a copy 400 px long.

    noise_levels: float = 1.5  # Sensor and JPEG noise; less contrast than this is no detail.
    page_levels: int = 6  # A screenshot's page is one colour, give or take JPEG's ringing.
    page_ink: float = 0.05  # A row of the page has at most this share of other colours.
    edge_ink: float = 0.97  # The picture's first or last row has this share at once.
    stamp_band: float = 0.27  # Camera apps keep their panels this near the top or the bottom.

    # --- Matches.

    min_inliers: int = 14  # One pair of unrelated photos in 10,000 reaches 11.
    ratio: float = 0.87  # Looser than Lowe's 0.8, as the mutual, turn and geometry tests follow.
    turn_spread_rad: float = 0.45  # True matches all turn by about as much as the camera did.
    tolerance_px: float = 1.5  # Points are placed to within about a pixel.
    stamp_drift: float = 0.007  # Of the frame: a stamp's letters keep their place this well.
    level_drift: float = 0.03  # A retake, or a step aside, moves the scene up or down by less.
    stamp_matches: int = 6  # Fewer still matches than this are chance.
    flat_share: float = 0.85  # When one homography explains this many, there is no parallax.
    same_frame_overlap: float = 0.68  # A pan has no parallax either, but overlaps less.
    same_view_strength: float = 0.36  # Retakes share more points than this; a step aside, fewer.
    same_thumbnail_levels: float = 2  # Saving a picture again moves its colours by less.
    match_reach: float = 1 / 12  # How far round it a match vouches for, as a share of the frame.
    match_weight: float = 0.16  # About ten matches close together make a cell's content sure.
    hole_expected: float = 4  # Where this many matches are due, having none is no accident.
    hole_rate: float = 0.15  # A cell with under this share of the matches due is a hole.

    # --- Which pairs are matched.

    twin_likeness: float = 0.5  # Retakes' signatures have a greater cosine than this.
    twin_candidates: int = 6  # The likest may be a lookalike of another side, so some are spare.
    neighbours: int = 14  # Enough to link a ring of views to those two steps away.
    large_crowd_views: int = 200  # Past this, near neighbours say little that is new.
    neighbours_in_large_crowd: int = 8  # The sparser samples then reach the further views.
    neighbours_in_samples: int = 3  # Shared among the samples, so a view's cost stays level.
    sample_step: int = 6  # Each sample is this much sparser than the one before.

    # --- Place and heading.

    near_target_m: float = 15  # Three GPS errors. Nearer, a bearing is mostly error.
    errors_apart: float = 3  # Two fixes this many errors apart are two places.
    other_side_deg: float = 60  # From this far round, matching walls are twins, not one wall.
    upright_deg: float = 30  # People tilt a camera less. A drone that turns round rolls its view.
    other_way_deg: float = 100  # No compass error turns a camera this far.
    facing_deg: float = 45  # Half a frame, and a phone compass's usual error.
    subject_radius_m: float = 10  # People aim at any part of a building, not at its pin.
    facing_share: float = 0.7  # With fewer facing it, the pin is off or the subject is an area.
    aerial_m: float = 10  # Higher than anyone holds a camera.

    # --- The shot.

    tiny_px: int = 48  # Smaller than an icon.
    blank_levels: float = 3  # Twice the noise.
    sharp_quantile: float = 0.75  # The standard of sharpness holds while most photos are blurred.
    blurred_share: float = 0.75  # Of that standard. Sound photos of a soft subject stay above it,
    blurred_floor: float = 0.15  # and those of a crisp one stay above this floor
    blurred_slope: float = 0.28  # plus this share of the standard.
    as_sharp: float = 0.8  # A soft face of a thing is this near to its neighbour in sharpness,
    vouching_strength: float = 0.25  # and matches it this well, which a shaken shot does not.
    softest_subject: float = 0.3  # A group that is all softer than this is all blurred.
    bare_share: float = 0.45  # A frame with this much bare may be covered, and gets a look,
    barer_by: float = 0.2  # unless the other photos are nearly as bare, as under a clear sky.
    covered_share: float = 0.5  # With more than half of it hidden, a photo covers no side.
    patch_chance: float = 0.5  # A patch counts as what the probe thinks it more likely than not.
    statue_views: float = 1.5  # No tourist stands in the same place in this many other views.
    in_the_way_halving: float = 0.08  # Each such share of the frame halves a shot's worth.
    ample_range: float = 0.5  # Of the clearer photos' tonal range. Dusk and haze stay above it.
    ample_pixels: float = 12e6  # A phone's photo; more shows no more on any screen.
    pixels_power: float = 0.15  # Twice the pixels are worth about a tenth more.
    blown_out_cost: float = 0.5  # Pure white shows nothing, though some of it is only sky.
    own_position_bonus: float = 1.1  # Worth more in an export than slightly more sharpness.
    outshone_share: float = 0.75  # Sound shots of one frame differ in quality by less.
    detail_power: float = 0.1  # Between views, sharpness and size settle near ties and no more.

    # --- The subject. Likeness is the cosine between two photos' class tokens.

    central_support: float = 0.2  # Matches only at the top or bottom may be of a stamp.
    firm_strength: float = 0.08  # A photo that matches another this well needs no look of its own.
    firm_crowd: float = 0.22  # Where a typical view matches less, looks say more than matches do.
    examples: int = 4  # Looks for each group of matching views: most strangers are far from all,
    examples_in_doubt: int = 16  # and when one comes near, this many find its likest view.
    likest_views: int = 6  # Links kept for each look. A group's own views take the first few.
    subject_looks: int = 256  # Enough of the subject's looks to say how near an outsider comes.
    alike: float = 0.41  # Two photos of different things seldom reach this,
    alike_by_pairs: float = 0.025  # but each e-fold more pairs to choose from adds this much,
    alike_in_any_crowd: float = 0.62  # up to what only lookalikes reach.
    sure_share: float = 0.75  # Of the usual likeness to a photo's nearest. Strangers stay under it.
    group_views: int = 3  # From this size a group could be a subject of its own.
    maybe_alike: float = 0.35  # Under this, 19 of 20 are strangers,
    maybe_alike_unseen: float = 0.2  # but an unseen side or a ruin may look as unlike as this.
    verifying_witness: float = 1.7  # Two people, or one person from three viewpoints.
    settled_witness: float = 2  # Two people, or four viewpoints, before any photo is off topic.
    witness_lead: float = 1.2  # Over the next group: about half as many views again.
    subject_share: float = 0.25  # Of all views. A few that agree in a mixed album are no subject,
    subject_views: int = 10  # but this many are.
    elsewhere_witness: float = 0.5  # A group that faces elsewhere counts for this much.

    # --- Change.

    hole_cells: int = 2  # Of 64. Retakes of an unchanged view have fewer.
    change_strength: float = 0.08  # Weaker matches do not align two photos well enough.
    later_s: float = 600  # Within ten minutes, a difference is someone or something passing.
    hole_strength: float = 0.2  # With fewer matches than this, too few are due to miss any.
    another_day_s: float = 12 * 3600  # From then on, other light may be why two photos match less.
    most_suspects: int = 32  # Bounds a run's time in a series of years; the latest come first.
    earlier_views: int = 3  # Parallax spoils the comparison with one view, but seldom with three.
    change_reach: float = 1.6  # In patches: the parallax of a few steps aside.
    moved_cost: float = 0.25  # A patch this much more alike elsewhere is a thing in the foreground.
    changed_likeness: float = 0.4  # Other light leaves a patch's token more alike than this.
    changed_patches: int = 5  # Of 121, joined together: a twenty-fifth of the frame.

    # --- The objective. Weights are shares of the whole subject.

    rival_strength: float = 0.55  # Views that match this well are never picked together.
    same_look: float = 0.95  # Two looks at one view reach this,
    deg_per_likeness: float = 150  # and fall by a tenth for each 15° round the subject.
    same_look_deg: float = 10  # Nearer than this by look, two photos are one view in other light.
    loose_surface_weight: float = 0.1  # A loose crowd's few matches say little of what is shown.
    deg_per_step: float = 10  # Each such turn round a subject loses all but 1/e of the matches.
    fresh_turn_deg: float = 25  # A surface seen from this much further round is mostly new.
    move_weight: float = 0.7  # A step sideways turns the view by less than one round the subject.
    sharing: float = 0.7  # Under 1, so what many views show counts for more than background.
    max_log_scale: float = 0.7  # Keeps one distant panorama from outweighing every close view.
    unmatched_cell: float = 0.1  # Sky, passers-by, or a part that only one photo shows.
    landmarks: int = 96  # Views that spread is measured at; more change no pick.
    spread_reach_deg: float = 60  # Views further apart than this share nothing.
    spread_weight: float = 2  # Spread sees gaps that lie beyond the reach of matches.
    sector_weight: float = 0.5  # So that each sector gets a pick before any gets two.
    cluster_weight: float = 0.2  # Clusters stand in for sectors where there is no target.
    change_weight: float = 3  # More than any view can gain otherwise.

    # --- Picking.

    survey_novelty: float = 0.58  # With no budget, a pick is at least this much unseen,
    model_novelty: float = 0.3  # or less for 3D, where each surface must be seen several times.
    long_step_deg: float = 14  # In a 3D set, a step this long costs as much as one more photo.
    swap_rounds: int = 4  # Swaps have nearly always ended by then.
    swap_work: int = 100_000  # Picks times views. Past this, swaps gain next to nothing.
    restart_work: int = 5000  # Likewise for restarts: a few hundredths of a second.
    swap_margin: float = 0.1  # Of an average pick's worth: what unseats a previous pick,
    reshuffle_margin: float = 0.03  # and of the whole subject, what unseats them all.
    previous_bonus: float = 1.15  # A previous pick stays unless another shot is clearly better.

    # --- A set for a 3D model.

    model_clearness: float = 0.5  # Less clear than this, people or a finger take a twelfth of it.
    least_model_views: int = 6  # COLMAP seldom settles on a model from fewer people's photos.
    core_reach: float = 0.5  # A core that matches less of a loose crowd than this is only a corner.
    firm_link_share: float = 0.16  # Of the usual best match. Long steps and twin walls stay under.
    open_arc_deg: float = 50  # Wider than a sector, and than GPS stretches a step round a house.
    parting_arc_deg: float = 20  # Groups nearer than this overlap, as from the ground and the air.
    missing_arc_deg: float = 170  # One more photo could not close this.
    closing_strength: float = 0.2  # Two views that match this well are less than 30° apart.
    orbit_share: float = 0.6  # With fewer cameras facing one spot, they do not stand round it.
    crossing_share: float = 0.3  # Lines of sight that spread by under about 30° give no distance.
    pair_reach_deg: float = 70  # Further along the matches than this, two views share nothing.
    pairs_by_match: int = 7  # Three steps either way round a ring, so each point has many views.
    pairs_by_likeness: int = 2  # At full size COLMAP may match what did not match at 400 px.


THRESHOLDS = Thresholds()
