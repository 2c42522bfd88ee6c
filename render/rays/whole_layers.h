// Follows bricks.h in the text that drivers compile. A program without pages goes around it, since a driver would
// inline all of it before finding it unused.
#if !PAGES
#define is_paged(from, layer) false
#define close_pages(from)
#define turn_to(from, layer, position)
#define guide_for guide_at
#define guide_along(from, layer, position, pace) guide_near(from, layer, position)
#define voxel_value value_at
#define voxel_colour colour_at
#define whole_voxel texel_at
#endif
