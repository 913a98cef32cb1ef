# The layouts of a scene, for each orientation of the frame. They are written for right-to-left
# reading, and mirrored for left-to-right.
#
# region       x, y, width and height, as fractions of the area that the graphics leave free
# align        where a circle or a picture goes in its region: 0 is left or top, 1 is right or bottom
# style        frame: the whole frame; panel and circle: a window onto the studio;
#              free: in front of the background, with the body extended to the frame's bottom edge
# top          for a free presenter, the top of the framing as a fraction of the frame, if the
#              head may be level with the logo
# height_mm    how much of the presenter shows, from above the hair; it grows to clear the graphics
# yaw_degrees  the presenter's rotation to the viewer's right

full:
  landscape: &full {presenters: [{style: frame}]}
  square: *full
  portrait: *full

two-shot:
  landscape:
    presenters:
      - {style: free, region: [0.47, 0, 0.53, 1], top: 0.06, height_mm: 520, yaw_degrees: -6}
      - {style: free, region: [0, 0, 0.53, 1], top: 0.06, height_mm: 520, yaw_degrees: 6}
  square:
    presenters:
      - {style: panel, region: [0.51, 0.12, 0.47, 0.76], height_mm: 440, yaw_degrees: -5}
      - {style: panel, region: [0.02, 0.12, 0.47, 0.76], height_mm: 440, yaw_degrees: 5}
  portrait:
    presenters:
      - {style: panel, region: [0.03, 0, 0.94, 0.49], height_mm: 390}
      - {style: panel, region: [0.03, 0.51, 0.94, 0.49], height_mm: 390}

side:
  landscape:
    presenters: [{style: free, region: [0.63, 0, 0.37, 1], top: 0.06, height_mm: 540, yaw_degrees: -6}]
    media: {region: [0.05, 0.03, 0.58, 0.94]}
  square:
    presenters: [{style: free, region: [0.64, 0.2, 0.33, 0.8], height_mm: 560, yaw_degrees: -6}]
    media: {region: [0.03, 0.04, 0.6, 0.92], align: [0.5, 0.2]}
  portrait:
    presenters: [{style: free, region: [0.02, 0.52, 0.96, 0.48], height_mm: 480}]
    media: {region: [0.02, 0, 0.96, 0.49]}

corner:
  landscape:
    presenters: [{style: circle, region: [0.02, 0.65, 0.3, 0.31], align: [0, 1], height_mm: 360}]
    media: {align: [0.9, 0.5]}
  square:
    presenters: [{style: circle, region: [0.05, 0.64, 0.5, 0.31], align: [0, 1], height_mm: 360}]
    media: {align: [0.5, 0.1]}
  portrait:
    presenters: [{style: circle, region: [0.06, 0.62, 0.45, 0.38], align: [0, 1], height_mm: 360}]
    media: {align: [0.5, 0.15]}

voice-over:
  landscape: &voice-over {}
  square: *voice-over
  portrait: *voice-over
