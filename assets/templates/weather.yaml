version: 1
emotion: news
theme: weather
transition: fade
speakers:
  سلمى: {head: female, title: مقدمة النشرة الجوية}
scenes:
  - headline: النشرة الجوية
    text: أهلا بكم. إليكم حالة الطقس ليوم غد.
  - title: طقس الغد
    bullets:
      - أمطار خفيفة في الشمال
      - غيوم متفرقة في الوسط
      - سماء صافية في الجنوب
  - title: درجات الحرارة
    bullets:
      - في الشمال 18 درجة
      - في الوسط 24 درجة
      - في الجنوب 31 درجة
  - text: "[فرح:0.4] نتمنى لكم يوما سعيدا، وإلى اللقاء."
