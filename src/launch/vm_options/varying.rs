//! Options whose fate depends on the vendor, the platform or the build, and so is never judged.

use std::ops::RangeInclusive;

use bootlayer_modules::release::Release;

const ANY: RangeInclusive<u16> = 0..=u16::MAX;

/// Words in the names of `-XX` flags, with the releases in which some builds have such flags.
const FLAG_WORDS: &[(RangeInclusive<u16>, &str)] = &[
    // Parts that a build may leave out or add.
    (
        ANY,
        "Shenandoah JVMCI Graal DTrace CRaC AzCRS UseCRS Azul Zing Falcon Dragonwell Wisp SapMachine Vitals",
    ),
    (ANY, "EnhancedClassRedefinition HotswapAgent JbrShrinkingGc"),
    // Oracle's commercial features, and the builds that put up with their flags.
    (0..=16, "CommercialFeatures ResourceManagement UseAppCDS"),
    (0..=10, "FlightRecord"),
    // Features that came to some updates of a release.
    (0..=9, "UseContainer PreferContainerQuota ActiveProcessorCount"),
    // Other processors.
    (ANY, "UseLSE UseSVE UseNeon UseCRC32 UseSIMD UseBranchProtection UseBlockZeroing BlockZeroingLowLimit"),
    (
        ANY,
        "OnSpinWaitInst UseBarriersForVolatile NearCpool AvoidUnalignedAccesses SoftwarePrefetchHintDistance",
    ),
    (
        ANY,
        "UseSimpleArrayEquals AlwaysMergeDMB UseRV UseZb UseZic UseZfh UseZv PowerArchitecture SuperwordUseVSX",
    ),
    (ANY, "UseSIGTRAP TrapBasedIC UseVIS UseCBCond AssumeARM"),
    // Other operating systems.
    (ANY, "UseUTCFileTimestamp AllWindowsProcessorGroups LargePageSizesForWindows UseOSErrorReporting"),
    (ANY, "UseBsdPosixThreadCPUClocks UseExtendedFileIO Use64KPages AllowExtshm MaxExpectedDataSegmentSize"),
    // OpenJ9.
    (ANY, "IdleTuning JITServer CRIU PortableSharedCache ShareAnonymousClasses OriginalJDK8HeapSize"),
    // Old spellings that the JVM reads apart from its table of flags.
    (0..=10, "TLE UseGCTimeLimit CMSMarkStackSize G1MarkStackSize ParallelMarkingThreads ParallelCMSThreads"),
    (0..=10, "CMSPermGenSweepingEnabled ParCMSPromoteBlocksToClaim AllocBufferSize OverrideVMProperties"),
    (9..=10, "AggressiveHeap"),
];

/// The starts of other options: those of macOS, of other builds of HotSpot, and of OpenJ9.
const PREFIXES: &str = "-XstartOnFirstThread -Xdock: -d32 -minimal -zero -dcevm -cacao -jamvm -XXaltjvm= \
    -Xshareclasses -Xquickstart -Xgcpolicy: -Xtune: -Xscmx -Xjit -Xaot -Xdump -Xverbosegclog -Xcompressedrefs \
    -Xnocompressedrefs -Xsoftmx -Xgc: -Xgcthreads -Xdisableexplicitgc -Xmso -Xmns -Xmnx -Xcodecache";

pub(super) fn is_varying_flag(release: Release, name: &str) -> bool {
    let rows = FLAG_WORDS.iter().filter(|(releases, _)| releases.contains(&release.0));
    rows.flat_map(|(_, words)| words.split(' ')).any(|word| name.contains(word))
}

pub(super) fn is_varying_option(option: &str) -> bool {
    PREFIXES.split(' ').any(|prefix| option.starts_with(prefix))
}
