# A science lesson: avtts render -f lecture.yaml -o lecture.mp4
version: 1
theme: lecture
emotion: teaching
transition: fade

speakers:
  الأستاذة مريم: {head: female, title: معلمة العلوم}

scenes:
  - title: دورة الماء في الطبيعة
    subtitle: العلوم، الصف الخامس
    duration: 2.5

  - chapter: المقدمة
    text: "[joy:0.3] أهلا بكم. من أين يأتي المطر؟ سنعرف الجواب في ثلاث مراحل."

  - layout: corner
    media: slides.pdf#1
    chapter: التبخر
    text: تسخن الشمس ماء البحر، فيصير بخارا يصعد في الهواء.

  - layout: corner
    media: slides.pdf#2
    chapter: التكاثف
    text: يبرد البخار في الأعلى، فتتكون الغيوم.

  - layout: corner
    media: slides.pdf#3
    chapter: الهطول
    text: وعندما تثقل القطرات يسقط المطر، ويعود الماء إلى البحر.

  - title: الخلاصة
    bullets: ["التبخر: يصعد الماء", "التكاثف: تتكون الغيوم", "الهطول: يسقط المطر"]
    text: في التبخر يصعد الماء. وفي التكاثف تتكون الغيوم. وفي الهطول يسقط المطر.
