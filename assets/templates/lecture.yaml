version: 1
emotion: teaching
theme: lecture
transition: fade
speakers:
  يوسف: {head: male, title: معلم العلوم}
scenes:
  - title: دورة الماء
    subtitle: الدرس الأول
    duration: 3
  - text: السلام عليكم. نتعلم اليوم كيف ينتقل الماء بين الأرض والسماء.
  - layout: corner
    title: مراحل دورة الماء
    bullets:
      - يتبخر الماء بحرارة الشمس
      - يتكاثف البخار في السحب
      - يسقط المطر على الأرض
  - headline: سؤال للدرس القادم
    text: لماذا يكون ماء المطر عذبا، وماء البحر مالحا؟ فكروا في الجواب.
