/* aniso: verified kernels for Gaussian noise. Each header below holds the contracts of its
   kernels, and aniso/status.h the conventions that they share. */
#ifndef ANISO_H
#define ANISO_H

#include "aniso/account.h"
#include "aniso/batch.h"
#include "aniso/bounds.h"
#include "aniso/covariance.h"
#include "aniso/covariance_error.h"
#include "aniso/density.h"
#include "aniso/factor.h"
#include "aniso/judge.h"
#include "aniso/kl.h"
#include "aniso/kl_error.h"
#include "aniso/layered.h"
#include "aniso/nearest.h"
#include "aniso/noise.h"
#include "aniso/precision.h"
#include "aniso/root.h"
#include "aniso/root_error.h"
#include "aniso/sampler.h"
#include "aniso/scaling.h"
#include "aniso/scaling_error.h"
#include "aniso/shrinkage.h"
#include "aniso/sizes.h"
#include "aniso/spectrum.h"
#include "aniso/status.h"
#include "aniso/stream.h"

#endif
