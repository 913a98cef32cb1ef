# A bulletin of fictional news: avtts render -f bulletin.yaml -o bulletin.mp4
version: 1
emotion: news
logo: logo.png
music: music.ogg
ticker:
  - افتتاح محطة للطاقة الشمسية تزوّد 200 ألف منزل بالكهرباء
  - معرض الكتاب يستقبل زواره حتى نهاية الشهر
  - المنتخب الوطني يتأهل إلى الدور النهائي

speakers:
  ليلى حداد: {head: female, title: مذيعة الأخبار}
  عمر سالم: {head: male, title: محرر الشؤون العلمية}

scenes:
  - title: نشرة المساء
    subtitle: أبرز أخبار اليوم
    duration: 2.5
    ticker: []

  - layout: two-shot
    transition: fade
    text: |
      ليلى حداد: [joy:0.3] مساء الخير، وأهلا بكم في نشرة المساء.
      عمر سالم: نبدأ بخبر من الصحراء، حيث تتحول الشمس إلى كهرباء.

  - layout: side
    media: solar.mp4
    headline: افتتاح أكبر محطة للطاقة الشمسية في البلاد
    text: |
      عمر سالم: بدأت اليوم أكبر محطة للطاقة الشمسية في البلاد عملها.

  - layout: side
    title: المحطة في أرقام
    bullets: [مليون لوح شمسي, الكهرباء لمئتي ألف منزل, 600 وظيفة جديدة]
    text: |
      عمر سالم: تضم المحطة مليون لوح شمسي، وتوفر الكهرباء لمئتي ألف منزل، إضافة إلى 600 وظيفة جديدة.

  - layout: voice-over
    media: forecast.jpg
    chapter: الطقس
    transition: fade
    text: |
      ليلى حداد: وفي الطقس، تهطل الأمطار غدا في بيروت، وتبقى السماء صافية في الرياض.

  - layout: full
    chapter: الختام
    text: |
      ليلى حداد: [joy:0.4] شكرا لكم على المتابعة، وإلى اللقاء.
