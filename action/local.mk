EXTRA_DIST += \
	action.yml \
	action/build.sh \
	action/comment.sh \
	action/compare.sh \
	action/fetch.sh \
	action/install.sh \
	action/lib.sh \
	action/plan.sh \
	action/publish.sh \
	action/run.sh
