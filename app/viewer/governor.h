// Chooses the best quality at which a software rasteriser keeps moving pictures fluid.
#ifndef APP_VIEWER_GOVERNOR_H
#define APP_VIEWER_GOVERNOR_H

typedef struct governor {
    int quality;
    int ceiling;    // lowered by each retreat, so that the quality cannot flicker
    int streak;     // of pictures that were quick, or if negative slow
    double last_ms; // that the last picture took
} governor;

// Start again whenever the scene or the window's size changes.
governor governor_start(void);

// Takes the time that one picture took at the governor's quality.
void governor_record(governor *g, double milliseconds);

// For a picture that stands still: the best, unless keys would wait seconds for it to be drawn.
int governor_still_quality(const governor *g);

#endif
