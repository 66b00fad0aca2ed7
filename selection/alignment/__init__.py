"""Lines up photos of one view.

sketches -> placing (by keypoints, through neighbours) -> refining (against their average) gives
each photo a homography; cropping, frames and video make a time-lapse of them.
"""
